package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.DuckDb;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * Rows that repeat their metadata give the same answers in the buffer, in new files and gathered.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StreamsTest {
  private static final int QUERIES = Integer.getInteger("queries", 50);
  private static final int ROWS = 16_000 + 10_000 + 10_000 + 2_000;
  private static final String POD = "attr_get(attributes, 'kubernetes.pod_name')";
  private static final Map<String, JsonNode> EXPECTED = new LinkedHashMap<>();

  @TempDir static Path directory;

  private static ManualServer server;
  private static PodLogs logs;

  @BeforeAll
  static void load() throws IOException {
    server = ManualServer.start(directory, "--memory-limit=4GiB");
    logs = new PodLogs(Seeds.seed());
    for (int rows : List.of(16_000, 10_000, 10_000)) {
      server.commit("events", logs.documents(rows).toArray(String[]::new));
    }
    server.bulk("events", logs.documents(2_000));
    for (int i = 0; i < QUERIES; i++) {
      String query = logs.query();
      // No shortcut reaches through a subquery.
      EXPECTED.put(query, server.sql(query.formatted("(SELECT * FROM events) AS t")).get("rows"));
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Order(1)
  void newFilesAndTheBufferAnswerAsAPlainScanDoes() {
    assertAnswersAsExpected();
  }

  @Test
  @Order(2)
  void aMergeDealsTheRowsIntoSortedFilesOfDifferentServices() throws IOException {
    server.drain();
    TableFiles files = server.bean(TableFiles.class);
    String all = "SELECT timestamp_ns, source, raw, attributes FROM %s ORDER BY ALL";
    List<String> before = DuckDb.rows(all.formatted(parquet(files.list(server.table("events")))));
    List<DataFile> inputs = files.list(server.table("events"));
    DataFileRewriter rewriter = server.bean(TableWriter.class).newRewriter(server.table("events"));

    List<DataFile> gathered =
        rewriter.rewrite(
            inputs.stream().map(DataFileRewriter.Input::whole).toList(),
            new DataFileRewriter.Outputs(4, Long.MAX_VALUE),
            () -> {});
    server.bean(TableWriter.class).rewrite(server.table("events"), new Rewrite(inputs, gathered));

    assertThat(files.list(server.table("events"))).hasSize(4).allMatch(DataFileNames::isGathered);
    assertThat(DuckDb.rows(all.formatted(parquet(gathered)))).hasSize(ROWS).isEqualTo(before);
    List<String> sources = new ArrayList<>();
    for (DataFile file : gathered) {
      String from = " FROM " + parquet(List.of(file));
      sources.addAll(DuckDb.rows("SELECT DISTINCT source" + from + " ORDER BY 1"));
      assertThat(DuckDb.rows("SELECT timestamp_ns" + from)).isSorted();
      assertThat(file.recordCount()).isBetween(ROWS / 8L, ROWS / 2L);
    }
    assertThat(sources).isSorted().doesNotHaveDuplicates();
  }

  @Test
  @Order(3)
  void gatheredFilesAnswerTheSame() {
    assertAnswersAsExpected();
  }

  @ParameterizedTest
  @Order(3)
  @ValueSource(
      strings = {
        "SELECT "
            + POD
            + ", count(*) FROM events WHERE timestamp > '2026-03-01T00:01:02Z' GROUP BY 1",
        "SELECT count(*) FROM events WHERE " + POD + " = 'pod-3' AND match_terms(raw, 'timeout')",
        "SELECT source, count(*) FROM events WHERE match_phrase(raw, 'connection reset') GROUP BY 1"
      })
  void countsByStreamWithNoScan(String query) {
    assertThat(server.sql(query).at("/stats/served_by").asString()).isEqualTo("metadata");
  }

  @Test
  @Order(3)
  void readsOnlyTheRowsThatItReturns() {
    assertThat(scanned("SELECT * FROM events WHERE " + POD + " = 'pod-3' LIMIT 10")).isEqualTo(10);
    assertThat(
            scanned(
                "SELECT * FROM events WHERE attr_get(attributes, 'trace_id') = '"
                    + logs.someTrace()
                    + "'"))
        .isOne();
    assertThat(scanned("SELECT count(*) FROM events WHERE raw ~ 'failed after [0-9]{3,} attempts'"))
        .isLessThan(ROWS / 8);
  }

  @Test
  @Order(3)
  void countsThePathsOfAStreamForEachOfItsRows() {
    JsonNode listed =
        TestServer.expect(200, TestServer.get(server.queryUrl() + "/api/v1/fields?index=events"));
    for (String name : List.of("kubernetes.pod_name", "kubernetes.labels.tier", "trace_id")) {
      assertThat(
              listed
                  .get("fields")
                  .valueStream()
                  .filter(field -> field.get("name").asString().equals(name)))
          .singleElement()
          .extracting(field -> field.get("count").asLong())
          .isEqualTo(
              server.number(
                  "SELECT count(attr_get(attributes, '%s')) FROM (SELECT * FROM events)"
                      .formatted(name)));
    }
  }

  @Test
  @Order(3)
  void aNegatedMatchIsNotTrueOfARowThatLacksTheAttribute() {
    String query =
        "SELECT raw FROM %s WHERE NOT match_terms(attr_get(attributes, 'trace_id'), 'none') ORDER BY timestamp LIMIT 50";

    assertThat(server.column(query.formatted("events")))
        .hasSize(50)
        .isEqualTo(server.column(query.formatted("(SELECT * FROM events) AS t")));
  }

  @ParameterizedTest
  @Order(3)
  @ValueSource(
      strings = {
        "raw ~ '(?<=id=)nosuchword'",
        "raw ~ 'nosuchword('",
        "source = 'none' AND raw ~ '['"
      })
  void refusesABadExpressionEvenIfNoRowIsLeftForIt(String condition) {
    String request =
        TestServer.JSON.writeValueAsString(
            Map.of("query", "SELECT raw FROM events WHERE " + condition));

    TestServer.expect(400, server.postQuery("/api/v1/sql", request));
  }

  @Test
  @Order(4)
  void findsAnOutsizedValueThatComesAfterManyPagesOfOthers() throws IOException {
    server.createIndex(
        "{\"index_id\": \"late\", \"doc_mapping\": %s}".formatted(RandomLogs.MAPPING));
    String row = "{\"timestamp\":%d,\"level\":\"%s\"}";
    server.commit(
        "late",
        IntStream.range(0, 30_000)
            .mapToObj(
                i ->
                    row.formatted(
                        1_790_000_000 + i, i == 20_000 ? "z".repeat(300_000) : "info" + i % 3))
            .toArray(String[]::new));

    assertThat(server.number("SELECT count(*) FROM late WHERE level > 'x'")).isOne();
    assertThat(server.number("SELECT count(*) FROM late WHERE level = 'info1'")).isEqualTo(10_000);
    assertThat(server.number("SELECT count(*) FROM late WHERE level LIKE '%nfo2'"))
        .isEqualTo(9_999);
  }

  private static void assertAnswersAsExpected() {
    EXPECTED.forEach(
        (query, rows) ->
            assertThat(server.sql(query.formatted("events")).get("rows"))
                .as(query)
                .isEqualTo(rows));
  }

  private static String parquet(List<DataFile> files) {
    return DuckDb.parquet(files.stream().map(server.bean(TableFiles.class)::localPath).toList());
  }

  private static long scanned(String query) {
    return server.sql(query).at("/stats/rows_scanned").asLong();
  }
}
