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
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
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
      @ForAll boolean gzipped)
      throws IOException {
    String mark = marked && encoding.startsWith("UTF") ? "\ufeff" : "";
    String text = mark + String.join(ending, lines) + (finalEnding ? ending : "");
    byte[] bytes = text.getBytes(Charset.forName(encoding));

    assertThat(texts(gzipped ? gzip(bytes) : bytes)).isEqualTo(lines);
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
  Arbitrary<String> endings() {
    return Arbitraries.of("\n", "\r\n", "\r", "\r\r\n", "\n\n", "\r\n \t\r\n");
  }

  @Test
  void numbersLinesAsAnEditorDoes() throws IOException {
    assertThat(lines("\n\na\r\n\r\nb".getBytes(UTF_8)))
        .containsExactly(new Line(3, "a"), new Line(5, "b"));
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

  @Test
  void readsALineThatMixesEncodingsAndSaysSo() throws IOException {
    byte[] bytes = join("ok\n支付 caf".getBytes(UTF_8), new byte[] {(byte) 0xe9});
    try (LineReader lines = Input.of(new ByteArrayInputStream(bytes)).read()) {
      lines.next();
      assertThat(lines.next()).isEqualTo(new Line(2, "支付 café"));
      assertThat(lines.notes()).singleElement().asString().contains("Windows-1252", "line 2");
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
  void namesThePackingThatItDoesNotRead() throws IOException {
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    try (TarArchiveOutputStream archive = new TarArchiveOutputStream(tar)) {
      archive.putArchiveEntry(new TarArchiveEntry("app.log"));
      archive.closeArchiveEntry();
    }

    assertThatThrownBy(() -> texts(gzip(tar.toByteArray()))).hasMessageContaining("a tar archive");
    Map.of("zstd", "28b52ffd", "xz", "fd377a585a00", "bzip2", "425a6839")
        .forEach(
            (name, start) ->
                assertThatThrownBy(() -> texts(HexFormat.of().parseHex(start)))
                    .hasMessageContaining("packed with " + name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-32LE", "UTF-32BE"})
  void readsUtf32ByItsMark(String encoding) throws IOException {
    assertThat(texts("\ufeffcafé\n".getBytes(encoding))).containsExactly("café");
  }

  @Test
  void marksALineThatIsTooLongAndGoesOn() throws IOException {
    String longest = "x".repeat(Line.MAX_BYTES);

    assertThat(lines((longest + "\n" + longest + "y\nlast").getBytes(UTF_8)))
        .extracting(line -> line.number() + ":" + line.text().length())
        .containsExactly("1:" + Line.MAX_BYTES, "2:0", "3:4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void losesNoLineToTheSampleOrToALookAhead(boolean piped) throws IOException {
    List<String> written = IntStream.range(0, 150_000).mapToObj(i -> "line " + i).toList();
    Path file = Files.write(directory.resolve("long.log"), written);

    try (Input input = piped ? Input.of(Files.newInputStream(file)) : Input.open(file)) {
      assertThat(input.sample()).hasSize(1000);
      assertThat(drain(input.readAhead())).hasSameSizeAs(written);
      assertThat(drain(input.read()).stream().map(Line::text).toList()).isEqualTo(written);
      assertThat(input.size()).hasValue(input.position()).hasValue(Files.size(file));
    }
  }

  private static List<String> texts(byte[] bytes) throws IOException {
    return lines(bytes).stream().map(Line::text).toList();
  }

  private static List<Line> lines(byte[] bytes) throws IOException {
    return drain(Input.of(new ByteArrayInputStream(bytes)).read());
  }

  private static List<Line> drain(LineReader reader) throws IOException {
    try (reader) {
      List<Line> lines = new ArrayList<>();
      for (Line line = reader.next(); line != null; line = reader.next()) {
        lines.add(line);
      }
      return lines;
    }
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
