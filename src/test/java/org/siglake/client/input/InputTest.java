package org.siglake.client.input;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  @TempDir Path directory;

  @Property(tries = 400)
  void readsTheSameLinesHoweverTheFileWasSaved(
      @ForAll("logs") List<String> lines,
      @ForAll("encodings") String encoding,
      @ForAll("endings") String ending,
      @ForAll boolean marked,
      @ForAll boolean finalEnding,
      @ForAll("compressions") String compression)
      throws IOException {
    String mark = marked && encoding.startsWith("UTF") ? "\ufeff" : "";
    String text = mark + String.join(ending, lines) + (finalEnding ? ending : "");
    byte[] bytes = text.getBytes(Charset.forName(encoding));

    assertThat(texts(compression.isEmpty() ? bytes : pack(compression, bytes))).isEqualTo(lines);
  }

  @Provide
  Arbitrary<List<String>> logs() {
    return Arbitraries.of("disk", "café", "Größe", "5 €", "“quoted”", "\t", "200", "señor")
        .list()
        .ofMaxSize(8)
        .map(words -> "log " + String.join(" ", words))
        .list()
        .ofMinSize(1)
        .ofMaxSize(20);
  }

  @Provide
  Arbitrary<String> encodings() {
    return Arbitraries.of("UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252");
  }

  @Provide
  Arbitrary<String> compressions() {
    return Arbitraries.of("", "gz", "zstd", "xz", "bzip2");
  }

  @Provide
  Arbitrary<String> endings() {
    return Arbitraries.of("\n", "\r\n", "\r", "\r\r\n", "\n\n", "\r\n \t\r\n");
  }

  @Test
  void numbersLinesAsAnEditorDoes() throws IOException {
    assertThat(lines("\n\na\r\n\r\nb".getBytes(UTF_8)))
        .extracting(Line::number)
        .containsExactly(3L, 5L);
  }

  @Test
  void keepsACarriageReturnInsideALine() throws IOException {
    assertThat(texts("10%\r50%\r100%\ndone\n".getBytes(UTF_8)))
        .containsExactly("10%\r50%\r100%", "done");
  }

  @Test
  void readsUtf16WithoutAMarkWhenMostOfItIsChinese() throws IOException {
    assertThat(texts("10:00 订单上传失败，请稍后重试\n".getBytes(UTF_16LE)))
        .containsExactly("10:00 订单上传失败，请稍后重试");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252"})
  void tellsTheEncodingByALetterFarIntoTheFile(String encoding) throws IOException {
    assertThat(texts(("plain\n".repeat(400_000) + "café\n").getBytes(encoding))).endsWith("café");
  }

  @ParameterizedTest
  @ValueSource(strings = {"log café", "log Ü", "log ñ€"})
  void tellsTheEncodingByTheLastLetterOfTheFile(String line) throws IOException {
    assertThat(texts(line.getBytes("windows-1252"))).containsExactly(line);
  }

  @Test
  void staysWithUtf8WhenTheFileIsCutInsideALetter() throws IOException {
    assertThat(texts(join("café ".getBytes(UTF_8), new byte[] {(byte) 0xc3})))
        .containsExactly("café \ufffd");
  }

  @Test
  void saysWhichEncodingItAssumedAndTakesAnother() throws IOException {
    Charset japanese = Charset.forName("Shift_JIS");
    byte[] bytes = "注文を保存\n".getBytes(japanese);

    try (Input assumed = Input.of(new ByteArrayInputStream(bytes), null);
        Input given = Input.of(new ByteArrayInputStream(bytes), japanese);
        Input wrong = Input.of(new ByteArrayInputStream(bytes), UTF_8)) {
      assertThat(assumed.notes()).singleElement().asString().contains("windows-1252", "--encoding");
      assertThat(given.lines().next().text()).isEqualTo("注文を保存");
      assertThat(given.notes()).isEmpty();
      assertThat(wrong.notes()).singleElement().asString().contains("not UTF-8", "--encoding");
    }
  }

  @Test
  void dropsTheZerosThatTruncationLeavesBeforeALine() throws IOException {
    assertThat(texts(join(new byte[100_000], "a\nb\n".getBytes(UTF_8)))).containsExactly("a", "b");
  }

  @Test
  void readsEveryMemberOfAGzipFile() throws IOException {
    byte[] members = join(gzip("a\n".getBytes(UTF_8)), gzip("\ufeffb\n".getBytes(UTF_8)));

    assertThat(texts(members)).containsExactly("a", "b");
  }

  @Test
  void failsOnWhatFollowsAGzipMemberRatherThanIgnoringIt() {
    assertThatThrownBy(() -> texts(join(gzip("a\n".getBytes(UTF_8)), "b\n".getBytes(UTF_8))))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("after a valid .gz stream");
  }

  @Test
  void refusesArchivesAndBinaryData() {
    byte[] noise = new byte[4096];
    new Random(1).nextBytes(noise);

    assertThatThrownBy(() -> texts(noise)).hasMessageContaining("binary data");
    assertThatThrownBy(() -> texts("PK\003\004log".getBytes(UTF_8))).hasMessageContaining("zip");
  }

  @Test
  void refusesACompressedArchive() throws IOException {
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    try (TarArchiveOutputStream archive = new TarArchiveOutputStream(tar)) {
      archive.putArchiveEntry(new TarArchiveEntry("app.log"));
      archive.closeArchiveEntry();
    }

    assertThatThrownBy(() -> texts(gzip(tar.toByteArray()))).hasMessageContaining("a tar archive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-32LE", "UTF-32BE"})
  void readsUtf32ByItsMark(String encoding) throws IOException {
    assertThat(texts("\ufeffcafé\n".getBytes(encoding))).containsExactly("café");
  }

  @Test
  void marksALineThatIsTooLongAndGoesOn() throws IOException {
    String longest = "x".repeat(Line.MAX_CHARS);

    assertThat(lines((longest + "\n" + longest + "y\nlast").getBytes(UTF_8)))
        .extracting(line -> line.number() + ":" + line.text().length())
        .containsExactly("1:" + Line.MAX_CHARS, "2:0", "3:4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void givesEveryLineToEachReading(boolean piped) throws IOException {
    List<String> written = IntStream.range(0, 150_000).mapToObj(i -> "line " + i).toList();
    Path file = Files.write(directory.resolve("long.log"), written);

    try (Input input =
        piped ? Input.of(Files.newInputStream(file), null) : Input.open(file, null)) {
      List<Double> progress = new ArrayList<>();
      input.onProgress(progress::add);
      assertThat(input.lines().sample()).hasSize(1000);
      assertThat(drain(input.lines())).hasSameSizeAs(written);
      assertThat(drain(input.lines()).stream().map(Line::text).toList()).isEqualTo(written);
      assertThat(progress).hasSizeGreaterThan(10).endsWith(1.0);
    }
  }

  private static List<String> texts(byte[] bytes) throws IOException {
    return lines(bytes).stream().map(Line::text).toList();
  }

  private static List<Line> lines(byte[] bytes) throws IOException {
    try (Input input = Input.of(new ByteArrayInputStream(bytes), null)) {
      return drain(input.lines());
    }
  }

  private static List<Line> drain(LineSource source) throws IOException {
    List<Line> lines = new ArrayList<>();
    for (Line line = source.next(); line != null; line = source.next()) {
      lines.add(line);
    }
    return lines;
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    return pack("gz", bytes);
  }

  private static byte[] pack(String compression, byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(compression, packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
