package org.siglake.datafile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.merge.Merger;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.mapping.IndexId;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Whatever happens to a data file, each reader gives the right rows or the file's name. */
@ServerTest
class DamagedFileTest {
  private static final String CONFIG =
      """
      {"index_id": "app", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true},
        {"name": "n", "type": "long"}, {"name": "message", "type": "text"}]}}
      """;
  private static final String SCAN =
      "SELECT *, detected_level FROM app WHERE n % 2 < 5 ORDER BY timestamp";
  private static final String PICK = "SELECT * FROM app WHERE match_terms(message, 'word7')";

  @Autowired private TestServer server;
  private static TableFiles files;
  private static TableState table;
  private static DataFile file;
  private static Path path;
  private static String name;
  private static byte[] whole;

  @BeforeAll
  static void start(@Autowired TestServer server) throws IOException {
    server.createIndex(CONFIG);
    String row = "{\"timestamp\":\"2026-01-0%dT00:00:%02dZ\",\"n\":%d,\"message\":\"word%d\"}";
    server.bulkCommitted(
        "app",
        IntStream.range(0, 60).mapToObj(i -> row.formatted(1 + i / 58, i, i % 5, i)).toList());
    files = server.bean(TableFiles.class);
    table = server.bean(Tables.class).load(TenantId.DEFAULT, new IndexId("app")).orElseThrow();
    file =
        files.list(table).stream().filter(it -> it.recordCount() == 58).findFirst().orElseThrow();
    path = files.localPath(file);
    name = path.getFileName().toString();
    whole = Files.readAllBytes(path);
  }

  @AfterEach
  void mend() throws IOException {
    Files.write(path, whole);
  }

  @Test
  void noFlippedBitChangesWhatOurReaderGivesOrEscapesVerification() throws IOException {
    String expected = readAll();
    Random random = Seeds.random();
    List<Integer> headers =
        pageStarts().stream().flatMap(at -> IntStream.range(at, at + 24).boxed()).toList();
    int failures = 0;
    try (RandomAccessFile bytes = new RandomAccessFile(path.toFile(), "rw")) {
      for (int position = 0; position < whole.length; position++) {
        int[] bits =
            headers.contains(position)
                ? IntStream.range(0, 8).toArray()
                : new int[] {random.nextInt(8)};
        for (int bit : bits) {
          bytes.seek(position);
          bytes.write(whole[position] ^ (1 << bit));
          try {
            assertThat(readAll()).as("bit %d of byte %d", bit, position).isEqualTo(expected);
          } catch (UnreadableFileException e) {
            assertThat(e).hasMessageContaining(name);
            assertThatThrownBy(() -> files.open(file).verifyPages()).hasMessageContaining(name);
            failures++;
          }
        }
        bytes.seek(position);
        bytes.write(whole[position]);
      }
    }
    assertThat(failures).isGreaterThan(whole.length / 2);
  }

  @Test
  void noFlippedBitInAPageOrTheFooterChangesTheAnswerOfAQuery() throws IOException {
    Map<String, JsonNode> expected =
        Map.of(SCAN, server.sql(SCAN).get("rows"), PICK, server.sql(PICK).get("rows"));
    Random random = Seeds.random();
    List<Integer> positions = new ArrayList<>(pageStarts());
    pages()
        .forEach(
            page -> positions.add((int) page.getOffset() + page.getCompressed_page_size() - 6));
    // The length of the footer, by which its checksum is found.
    positions.add(whole.length - 8);
    random.ints(12, whole.length - 600, whole.length).forEach(positions::add);
    for (int position : positions) {
      Damage.flipBit(path, position, 0);
      assertFailsByName(SCAN);
      HttpResponse<String> picked = query(PICK);
      if (picked.statusCode() == 200) {
        assertThat(TestServer.expect(200, picked).get("rows")).isEqualTo(expected.get(PICK));
      } else {
        assertThat(picked.body()).contains(name);
      }
      mend();
    }
    assertThat(server.sql(SCAN).get("rows")).isEqualTo(expected.get(SCAN));
  }

  @Test
  @Tag("services")
  void everyFlippedBitInAPageHeaderFailsAScanThatHasSucceededBefore() throws IOException {
    JsonNode expected = server.sql(SCAN).get("rows");
    assertThat(pageStarts()).as("dictionaries too").hasSizeGreaterThan(pages().size());
    for (int start : pageStarts()) {
      ByteArrayInputStream rest = new ByteArrayInputStream(whole, start, whole.length);
      Util.readPageHeader(rest);
      for (int position = start; position < whole.length - rest.available(); position++) {
        for (int bit = 0; bit < Byte.SIZE; bit++) {
          Damage.flipBit(path, position, bit);
          assertFailsByName(SCAN);
          mend();
        }
      }
    }
    assertThat(server.sql(SCAN).get("rows")).isEqualTo(expected);
  }

  @Test
  void damagedHeaderFailsEachWayOfReadingItsColumnAndNoOtherQuery() throws IOException {
    int fieldId = table.schema().findField("n").fieldId();
    Footer.Chunk chunk = files.open(file).footer().rowGroups().get(0).chunks().get(fieldId);
    // In the page's CRC, which DuckDB does not look at.
    Damage.flipBit(path, chunk.start() + 8, 0);

    assertFailsByName("SELECT sum(N) FROM app");
    assertFailsByName("SELECT count(*) FROM app WHERE n % 2 = 0");
    assertFailsByName("SELECT sum(b) FROM app AS renamed (a, b, c, d)");
    assertFailsByName("SELECT count(*) FROM app NATURAL JOIN (SELECT 3 AS n) three");
    assertFailsByName("SELECT sum(n) FROM \"a*\"");
    assertThatThrownBy(() -> files.open(file).verifyPages()).hasMessageContaining(name);
    assertThat(server.column("SELECT max(message) FROM app")).containsExactly("word9");
  }

  @Test
  void flippedBitInABloomFilterFailsTheScan(@TempDir Path other) throws IOException {
    try (TestServer blooming = TestServer.start(other, "--parquet-blooms=true")) {
      blooming.bulkCommitted("events", List.of("{\"host\":\"a\"}", "{\"host\":\"c\"}"));
      String sql = "SELECT count(*) FROM (SELECT * FROM events) WHERE host = 'a'";
      assertThat(blooming.number(sql)).isOne();
      Path events;
      try (Stream<Path> all = Files.walk(other)) {
        events = all.filter(it -> it.toString().matches(".*/events.*parquet")).findAny().get();
      }
      byte[] bytes = Files.readAllBytes(events);
      int length = Footer.littleEndian(bytes).getInt(bytes.length - 8);
      ColumnMetaData host =
          Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length))
              .getRow_groups()
              .get(0)
              .getColumns()
              .get(1)
              .getMeta_data();
      Damage.flipBit(events, host.getBloom_filter_offset() + host.getBloom_filter_length() - 1, 0);

      assertThat(TestServer.expect(500, query(blooming, sql)).get("error").asString())
          .contains(events.getFileName().toString());
    }
  }

  @Test
  void indexRebuildGivesReleasedFilesTheChecksums(@TempDir Path copy) throws IOException {
    FileSystemUtils.copyRecursively(Path.of("src/test/fixtures/release-0.1"), copy);
    try (ManualServer rebuilding = ManualServer.start(copy, "--index-rebuild=true")) {
      Merger merger = rebuilding.bean(Merger.class);
      assertThat(merger.step(rebuilding.table("events"), () -> {})).isTrue();
      assertThat(merger.step(rebuilding.table("events"), () -> {})).isFalse();
      TableFiles storage = rebuilding.bean(TableFiles.class);
      Path rewritten = storage.localPath(storage.list(rebuilding.table("events")).get(0));
      // In the CRC of the first page, which DuckDB does not look at.
      Damage.flipBit(rewritten, 12, 0);

      assertThat(query(rebuilding, "SELECT * FROM (SELECT * FROM events)").body())
          .contains("page headers", rewritten.getFileName().toString());
    }
  }

  @Test
  void fileThatIsCutShortOrMissingFailsOnlyTheQueriesThatNeedIt() throws IOException {
    for (int length : List.of(whole.length - 1, 100, 0, -1)) {
      if (length < 0) {
        Files.delete(path);
      } else {
        Damage.truncate(path, length);
      }
      assertFailsByName(SCAN);
      assertFailsByName("SELECT count(*) FROM app");
      assertThatThrownBy(DamagedFileTest::readAll).hasMessageContaining(name);
      assertThat(server.number("SELECT sum(n) FROM app WHERE timestamp >= '2026-01-02'"))
          .isEqualTo(7);
    }
    assertFailsByName(PICK);
  }

  private void assertFailsByName(String sql) {
    assertThat(TestServer.expect(500, query(sql)).get("error").asString())
        .contains(name)
        .doesNotContain(server.dataDirectory().toString());
  }

  private HttpResponse<String> query(String sql) {
    return query(server, sql);
  }

  private static HttpResponse<String> query(TestServer server, String sql) {
    return server.postQuery(
        "/api/v1/sql", TestServer.JSON.writeValueAsString(Map.of("query", sql)));
  }

  private static String readAll() throws IOException {
    StoredFile stored = files.open(file);
    try (BufferAllocator allocator = new RootAllocator();
        DataFileReader reader = stored.read(table.schema().columns(), stored.allRows(), allocator);
        VectorSchemaRoot rows = reader.next()) {
      return rows.contentToTSVString();
    }
  }

  private static List<Integer> pageStarts() throws IOException {
    List<Integer> starts = new ArrayList<>();
    pages().forEach(page -> starts.add((int) page.getOffset()));
    chunks().stream()
        .map(chunk -> (int) chunk.start())
        .filter(at -> !starts.contains(at))
        .toList()
        .forEach(starts::add);
    return starts;
  }

  private static List<PageLocation> pages() throws IOException {
    List<PageLocation> pages = new ArrayList<>();
    try (RangeReader ranges = files.open(file).ranges()) {
      for (Footer.Chunk chunk : chunks()) {
        pages.addAll(Util.readOffsetIndex(chunk.offsetIndex().read(ranges)).getPage_locations());
      }
    }
    return pages;
  }

  /** Of the columns that have values. */
  private static List<Footer.Chunk> chunks() throws IOException {
    return files.open(file).footer().rowGroups().get(0).chunks().values().stream()
        .filter(chunk -> chunk.nulls() == 0)
        .toList();
  }
}
