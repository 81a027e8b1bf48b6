package org.siglake.client.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Map;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Undoes gzip and the wide Unicode encodings, which it tells by content and never by name. */
final class Decoding {
  private static final int SNIFFED_BYTES = 64 << 10;
  private static final String GZIP_MAGIC = "1f8b";
  private static final Map<String, String> ARCHIVE_MAGIC =
      Map.of("504b0304", "zip", "28b52ffd", "zstd", "fd377a58", "xz", "425a6839", "bzip2");
  private static final String TAR_MAGIC = "ustar";
  private static final int TAR_MAGIC_OFFSET = 257;
  private static final String CONTROLS_OF_TEXT = "\007\b\t\n\013\f\r\033";

  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private Decoding() {}

  /** A byte that is not UTF-8, read as Windows-1252, of which Latin-1's letters are a part. */
  static char strayLetter(byte stray) {
    char letter = new String(new byte[] {stray}, WINDOWS_1252).charAt(0);
    return letter == '\ufffd' ? (char) Byte.toUnsignedInt(stray) : letter;
  }

  /** The text, in an encoding that has one byte for each ASCII character. */
  static BufferedInputStream narrowText(InputStream bytes) throws IOException {
    BufferedInputStream in = buffered(bytes);
    if (startsWith(peek(in), GZIP_MAGIC)) {
      // The JDK's reader takes a pause in a pipe, or a damaged member, for the end of the data.
      in =
          buffered(
              GzipCompressorInputStream.builder()
                  .setInputStream(in)
                  .setDecompressConcatenated(true)
                  .get());
    }
    refuseArchive(peek(in));
    Charset wide = wideCharset(peek(in));
    if (wide != null) {
      InputStreamReader text = new InputStreamReader(in, wide);
      in = buffered(ReaderInputStream.builder().setReader(text).setCharset(UTF_8).get());
    }
    refuseBinary(peek(in));
    return in;
  }

  static byte[] peek(BufferedInputStream in) throws IOException {
    in.mark(SNIFFED_BYTES);
    byte[] head = in.readNBytes(SNIFFED_BYTES);
    in.reset();
    return head;
  }

  private static BufferedInputStream buffered(InputStream in) {
    return new BufferedInputStream(in, SNIFFED_BYTES);
  }

  private static @Nullable Charset wideCharset(byte[] head) {
    if (startsWith(head, "fffe0000")) {
      return Charset.forName("UTF-32LE");
    }
    if (startsWith(head, "0000feff")) {
      return Charset.forName("UTF-32BE");
    }
    if (startsWith(head, "fffe")) {
      return UTF_16LE;
    }
    return startsWith(head, "feff") ? UTF_16BE : unmarkedUtf16(head);
  }

  /** A log in any language has digits and spaces, and in UTF-16 each has a zero byte beside it. */
  private static @Nullable Charset unmarkedUtf16(byte[] head) {
    int littleEndian = 0;
    int bigEndian = 0;
    for (int i = 0; i + 1 < head.length; i += 2) {
      littleEndian += head[i] != 0 && head[i + 1] == 0 ? 1 : 0;
      bigEndian += head[i] == 0 && head[i + 1] != 0 ? 1 : 0;
    }
    int characters = head.length / 2;
    if (Math.abs(littleEndian - bigEndian) <= characters / 5) {
      return null;
    }
    return littleEndian > bigEndian ? UTF_16LE : UTF_16BE;
  }

  private static void refuseArchive(byte[] head) throws IOException {
    for (Map.Entry<String, String> magic : ARCHIVE_MAGIC.entrySet()) {
      if (startsWith(head, magic.getKey())) {
        throw new IOException(
            "It is packed with %s, and only gzip is read. Unpack it.".formatted(magic.getValue()));
      }
    }
    if (new String(head, ISO_8859_1).startsWith(TAR_MAGIC, TAR_MAGIC_OFFSET)) {
      throw new IOException("It is a tar archive. Unpack it.");
    }
  }

  private static void refuseBinary(byte[] head) throws IOException {
    int controls = 0;
    for (int i = 1; i < head.length; i++) {
      // A run counts once: a crash or a rotation can leave a block of zeros in a good log.
      boolean control = head[i] >= 0 && head[i] < ' ' && head[i] != head[i - 1];
      controls += control && CONTROLS_OF_TEXT.indexOf(head[i]) < 0 ? 1 : 0;
    }
    if (controls > 8 + head.length / 20) {
      throw new IOException("It holds binary data, not lines of text.");
    }
  }

  private static boolean startsWith(byte[] head, String hex) {
    return HexFormat.of().formatHex(head, 0, Math.min(head.length, 4)).startsWith(hex);
  }
}
