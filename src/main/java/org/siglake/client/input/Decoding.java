package org.siglake.client.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Undoes gzip and the wide Unicode encodings, which it tells by content and never by name. */
final class Decoding {
  private static final int SNIFFED_BYTES = 64 << 10;
  private static final Set<String> PACKED = Set.of("zip", "zstd", "xz", "bzip2");
  private static final String CONTROLS_OF_TEXT = "\007\b\t\n\013\f\r\033";

  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private Decoding() {}

  /**
   * Decodes UTF-8, and each byte that is not as Windows-1252, of which Latin-1's letters are a
   * part. The programs that share a log need not share an encoding.
   *
   * @return whether there was such a byte
   */
  static boolean decode(ByteBuffer bytes, CharBuffer text, boolean endOfInput) {
    CharsetDecoder utf8 = UTF_8.newDecoder();
    boolean mixed = false;
    while (utf8.decode(bytes, text, endOfInput).isError()) {
      byte stray = bytes.get();
      char letter = new String(new byte[] {stray}, WINDOWS_1252).charAt(0);
      text.put(letter == '\ufffd' ? (char) Byte.toUnsignedInt(stray) : letter);
      mixed = true;
    }
    return mixed;
  }

  /** The text, in an encoding that has one byte for each ASCII character. */
  static BufferedInputStream narrowText(InputStream bytes) throws IOException {
    BufferedInputStream in = buffered(bytes);
    if (compression(peek(in)).equals(CompressorStreamFactory.GZIP)) {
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

  private static @Nullable Charset wideCharset(byte[] head) throws IOException {
    String marked =
        BOMInputStream.builder()
            .setByteArray(head)
            .setByteOrderMarks(
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get()
            .getBOMCharsetName();
    return marked == null ? unmarkedUtf16(head) : Charset.forName(marked);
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
    String packing = ZipArchiveInputStream.matches(head, head.length) ? "zip" : compression(head);
    if (PACKED.contains(packing)) {
      throw new IOException(
          "It is packed with %s, and only gzip is read. Unpack it.".formatted(packing));
    }
    if (TarArchiveInputStream.matches(head, head.length)) {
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

  private static String compression(byte[] head) {
    try {
      return CompressorStreamFactory.detect(new ByteArrayInputStream(head));
    } catch (CompressorException none) {
      return "";
    }
  }
}
