package org.siglake.client.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.ibm.icu.text.CharsetDetector;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** A file as text, which can be read several times. Each reading ends the one before. */
public final class Input implements Closeable {
  private static final Set<String> COMPRESSIONS = Set.of("gz", "zstd", "xz", "bzip2");
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
  private static final int HEAD_SIZE = 256 << 10;
  private static final int BLOCK_BYTES = 8 << 10;

  /** ICU gives as much to a run of zeros, and to UTF-8 with a damaged character. */
  private static final int WEAK_CONFIDENCE = 25;

  /** A run counts once: a crash or a rotation can leave a block of zeros in a good log. */
  private static final Pattern CONTROLS = Pattern.compile("[\\x00-\\x06\\x0e-\\x1a\\x1c-\\x1e]+");

  private final FileChannel file;
  private final boolean guessed;
  private final Charset encoding;
  private final String head;
  private InputStream bytes = InputStream.nullInputStream();
  private boolean garbled;
  private DoubleConsumer progress = share -> {};

  private Input(FileChannel file, @Nullable Charset given) throws IOException {
    this.file = file;
    refuseArchive();
    this.encoding = given == null ? detectEncoding() : given;
    this.guessed = given == null && encoding.equals(WINDOWS_1252);
    this.head = readHead();
    if (CONTROLS.matcher(head).results().count() > 8 + head.length() / 20) {
      throw new IOException("It holds binary data, or text whose --encoding must be given.");
    }
  }

  /** With no encoding, that is told from the content. */
  public static Input open(Path path, @Nullable Charset encoding) throws IOException {
    return Files.isRegularFile(path)
        ? new Input(FileChannel.open(path), encoding)
        : of(Files.newInputStream(path), encoding);
  }

  /** Keeps all of a pipe in a temporary file. */
  public static Input of(InputStream pipe, @Nullable Charset encoding) throws IOException {
    FileChannel copy =
        FileChannel.open(
            Files.createTempFile("siglake-import", null), READ, WRITE, DELETE_ON_CLOSE);
    try (pipe) {
      pipe.transferTo(Channels.newOutputStream(copy));
    }
    return new Input(copy, encoding);
  }

  /** The start of the text, by which to tell the format. */
  public String head() {
    return head;
  }

  public TextReader text() throws IOException {
    return new TextReader(new InputStreamReader(unpacked(), encoding), this::afterBlock);
  }

  private void afterBlock(String block) throws IOException {
    garbled |= block.indexOf('\ufffd') >= 0;
    progress.accept((double) file.position() / Math.max(1, file.size()));
  }

  /** Where line feeds end the lines, a lone CR is part of one, as it is for grep. */
  public LineSource lines() throws IOException {
    String text = head.stripTrailing();
    return new LineReader(text(), text.contains("\r") && !text.contains("\n") ? '\r' : '\n');
  }

  /** What the user should know about the way the text so far was read. */
  public List<String> notes() {
    String note =
        garbled
            ? "Found bytes that are not %s, and stored U+FFFD for them. Name the right --encoding."
            : "Read it as %s, since it is not Unicode. Name another with --encoding.";
    return garbled || guessed ? List.of(note.formatted(encoding)) : List.of();
  }

  /** Has each reading tell how far it has come, from 0 to 1. */
  public void onProgress(DoubleConsumer listener) {
    progress = listener;
  }

  private InputStream unpacked() throws IOException {
    bytes.close();
    bytes =
        new BufferedInputStream(
            CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0))), HEAD_SIZE);
    try {
      bytes = new CompressorStreamFactory(true).createCompressorInputStream(bytes, COMPRESSIONS);
    } catch (CompressorException notPacked) {
      Throwables.throwIfInstanceOf(
          requireNonNullElse(notPacked.getCause(), new Exception()), IOException.class);
    }
    return bytes;
  }

  private void refuseArchive() throws IOException {
    String kind;
    try {
      kind = ArchiveStreamFactory.detect(new BufferedInputStream(unpacked()));
    } catch (ArchiveException none) {
      return;
    }
    if (Set.of("zip", "tar", "7z").contains(kind)) {
      throw new IOException("It is a %s archive. Unpack it.".formatted(kind));
    }
  }

  /**
   * The detector is taken at its word only for Unicode. Of short logs in Windows-1252 it takes a
   * third for another code page, and one whose only accent is its last byte for ASCII.
   */
  private Charset detectEncoding() throws IOException {
    byte[] blocks = tellingBlocks();
    int leastForUtf8 =
        CharMatcher.ascii().matchesAllOf(new String(blocks, UTF_8)) ? 0 : WEAK_CONFIDENCE;
    return Stream.of(new CharsetDetector().setText(blocks).detectAll())
        .filter(match -> match.getName().startsWith("UTF"))
        .filter(
            match ->
                match.getName().equals("UTF-8")
                    ? match.getConfidence() >= leastForUtf8
                    : match.getConfidence() > WEAK_CONFIDENCE)
        .findFirst()
        .map(match -> Charset.forName(match.getName()))
        .orElse(WINDOWS_1252);
  }

  /** The first block of text, and those with more than ASCII, which may lie anywhere. */
  private byte[] tellingBlocks() throws IOException {
    ByteArrayOutputStream blocks = new ByteArrayOutputStream();
    InputStream in = unpacked();
    try {
      byte[] block = in.readNBytes(BLOCK_BYTES);
      for (; block.length > 0 && blocks.size() < HEAD_SIZE; block = in.readNBytes(BLOCK_BYTES)) {
        int bits = 0;
        for (byte value : block) {
          bits |= value;
        }
        blocks.writeBytes(bits < 0 || (bits > 0 && blocks.size() == 0) ? block : new byte[0]);
      }
      return blocks.toByteArray();
    } catch (IOException showsAgainLater) {
      return blocks.toByteArray();
    }
  }

  private String readHead() throws IOException {
    StringWriter text = new StringWriter();
    try {
      IOUtils.copyLarge(text(), text, 0, HEAD_SIZE);
      return text.toString();
    } catch (IOException showsAgainLater) {
      return text.toString();
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      bytes.close();
    }
  }
}
