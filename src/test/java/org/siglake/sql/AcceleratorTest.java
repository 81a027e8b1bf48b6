package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.datafile.parquet.Tampering;
import org.siglake.testing.FileTree;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Accelerators change what is read, and never the answer. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("services")
class AcceleratorTest {
  private static final int QUERIES = Integer.getInteger("queries", 90);
  private static final int ROWS = 68_000 + 9_000 + 300 + 40;

  @TempDir static Path directory;
  private static TestServer server;
  private static final Map<String, JsonNode> EXPECTED = new LinkedHashMap<>();

  @BeforeAll
  static void load() {
    start();
    // The bounds on what is read hold for these very rows, so only their queries are new.
    RandomLogs logs = new RandomLogs(20260301);
    List<List<String>> commits =
        List.of(
            logs.documents(68_000, false), logs.documents(9_000, true), logs.documents(300, false));
    List<String> buffered = logs.documents(40, true);
    for (String index : List.of("present", "absent")) {
      server.createIndex(
          "{\"index_id\": \"%s\", \"index_at_flush\": %s, \"doc_mapping\": %s}"
              .formatted(index, index.equals("present"), RandomLogs.MAPPING));
      commits.forEach(documents -> server.bulkCommitted(index, documents));
      server.bulk(index, buffered);
    }
    logs.reseed(Seeds.seed());
    for (int i = 0; i < QUERIES; i++) {
      String query = logs.query();
      // No shortcut reaches through a subquery.
      EXPECTED.put(query, server.sql(query.formatted("(SELECT * FROM absent) AS t")).get("rows"));
    }
  }

  private static void start() {
    server =
        TestServer.start(
            directory,
            "--merge-quiet-secs=3600",
            "--commit-max-age-secs=3600",
            "--memory-limit=4GiB");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @Order(1)
  @ValueSource(strings = {"present", "absent"})
  void answersAsAPlainScanDoes(String index) {
    EXPECTED.forEach(
        (query, rows) ->
            assertThat(server.sql(query.formatted(index)).get("rows")).as(query).isEqualTo(rows));
  }

  @ParameterizedTest
  @Order(2)
  @ValueSource(
      strings = {
        "SELECT count(*) FROM present",
        "SELECT count(*) FROM present WHERE timestamp > '2026-03-01T07:12:13.5Z'",
        "SELECT level, count(*) FROM present GROUP BY level",
        "SELECT level, count(*) FROM absent GROUP BY level",
        "SELECT count(*) FROM present WHERE level = 'warn'",
        "SELECT date_trunc('hour', timestamp), count(*) FROM present GROUP BY 1",
        "SELECT date_bin('5 minutes', timestamp), count(*) FROM present WHERE search('error AND NOT disk') GROUP BY 1",
        "SELECT min(timestamp), max(timestamp) FROM \"*sent\""
      })
  void countsFromMetadata(String query) {
    JsonNode stats = server.sql(query).get("stats");

    assertThat(stats.get("served_by").asString()).isEqualTo("metadata");
    assertThat(stats.get("rows_scanned").asLong()).isZero();
  }

  @ParameterizedTest
  @Order(3)
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          match_terms(message, 'zebra')                 | 12000
          match_terms(note, 'nowhere')                  | 5000
          message LIKE '%bsen%'                         | 40
          id = 'id-4711'                                | 9000
          level = 'fatal'                               | 40
          search('trace:t4711')                         | 9000
          CAST(attr_get(attributes, 'http.status') AS INT) > 501 | 9340
          """)
  void readsFewRowsForARareValue(String condition, int most) {
    assertThat(scanned("SELECT n FROM present WHERE " + condition)).isLessThanOrEqualTo(most);
  }

  @Test
  @Order(4)
  void stopsEarlyForTheNewestRows() {
    assertThat(scanned("SELECT * FROM absent LIMIT 10")).isLessThan(500);
    assertThat(scanned("SELECT * FROM present WHERE search('error') LIMIT 10")).isLessThan(500);
    assertThat(scanned("SELECT * FROM absent WHERE n % 3 = 0 LIMIT 10")).isLessThan(ROWS / 5);
    assertThat(scanned("SELECT n FROM absent WHERE match_terms(message, 'nowhere')"))
        .isGreaterThan(68_000);
  }

  @Test
  @Order(4)
  void takesTheTopRowsOfAPartOfOneFile() {
    server.createIndex(
        "{\"index_id\": \"one\", \"doc_mapping\": %s}".formatted(RandomLogs.MAPPING));
    server.bulkCommitted("one", new RandomLogs(Seeds.seed()).documents(12_000, false));
    String query =
        "SELECT n, message FROM %s WHERE code = 1 AND timestamp < '2026-03-01 18:00' ORDER BY n DESC LIMIT 5";

    assertThat(server.column(query.formatted("one")))
        .hasSize(5)
        .isEqualTo(server.column(query.formatted("(SELECT * FROM one) AS t")));
  }

  @Test
  @Order(4)
  void takesNumbersFromTheirColumnsAloneWhereEveryFileHasOne() {
    server.createIndex(
        "{\"index_id\": \"numbers\", \"doc_mapping\": %s}".formatted(RandomLogs.MAPPING));
    server.bulkCommitted("numbers", new RandomLogs(Seeds.seed()).documents(9_000, false));
    String status = "attr_get(attributes, 'http.status')";
    String query =
        "SELECT avg(CAST(%1$s AS DOUBLE)) FROM %%s WHERE CAST(%1$s AS INT) > 300".formatted(status);

    assertThat(server.column(query.formatted("numbers")))
        .isEqualTo(server.column(query.formatted("(SELECT * FROM numbers) AS t")))
        .doesNotContainNull();
  }

  @ParameterizedTest
  @Order(4)
  @ValueSource(strings = {"7", "-007", "2.5", "", "-", "1.", "1.2.3", "1e3", "9999999999999999999"})
  void castsTheBufferedTextOfANumberAsAScanDoes(String last) {
    String index = "cast" + Math.abs(last.hashCode());
    server.createIndex(
        "{\"index_id\": \"%s\", \"doc_mapping\": %s}".formatted(index, RandomLogs.MAPPING));
    server.bulk(index, new RandomLogs(Seeds.seed()).documents(1_100, false));
    server.bulk(index, List.of("{\"http\": {\"status\": \"%s\"}}".formatted(last)));

    for (String type : List.of("BIGINT", "DOUBLE")) {
      String query =
          "SELECT sum(TRY_CAST(attr_get(attributes, 'http.status') AS %s)) FROM %%s"
              .formatted(type);
      assertThat(server.column(query.formatted(index)))
          .isEqualTo(server.column(query.formatted("(SELECT * FROM " + index + ") AS t")));
    }
  }

  @Test
  @Order(4)
  void countsKeysThatAreAwkwardInSqlAndInJson() {
    server.createIndex(
        "{\"index_id\": \"keys\", \"doc_mapping\": %s}".formatted(RandomLogs.MAPPING));
    List<String> keys = List.of("", "\0", "'", "\"]", "$1", "7", "\\", "null", "é🙂");
    server.bulkCommitted(
        "keys",
        keys.stream()
            .map(key -> TestServer.JSON.writeValueAsString(Map.of("level", key)))
            .toList());
    String query = "SELECT level, count(*) FROM keys GROUP BY 1";

    assertThat(server.sql(query).at("/stats/served_by").asString()).isEqualTo("metadata");
    assertThat(server.column(query)).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  @Order(4)
  void narrowsALargeBufferAsItDoesFiles() {
    server.createIndex(
        "{\"index_id\": \"waiting\", \"doc_mapping\": %s}".formatted(RandomLogs.MAPPING));
    RandomLogs logs = new RandomLogs(Seeds.seed());
    List.of(4100, 4100, 30)
        .forEach(rows -> server.bulk("waiting", logs.documents(rows, rows < 100)));

    assertThat(scanned("SELECT n FROM waiting WHERE match_terms(message, 'nowhere')")).isZero();
    assertThat(scanned("SELECT n FROM waiting WHERE id = 'id-4711'")).isOne();
    assertThat(scanned("SELECT attr_get(attributes, 'zone'), count(*) FROM waiting GROUP BY 1"))
        .isZero();
    assertThat(scanned("SELECT n FROM waiting LIMIT 10")).isLessThan(100);

    for (int i = 0; i < QUERIES; i++) {
      String query = logs.query();
      assertThat(server.sql(query.formatted("waiting")).get("rows"))
          .as(query)
          .isEqualTo(server.sql(query.formatted("(SELECT * FROM waiting) AS t")).get("rows"));
    }
    assertThat(server.sql("SELECT n FROM waiting").at("/cost/files_considered").asInt()).isZero();
  }

  @Test
  @Order(5)
  void answersTheSameWhenTheyAreDamagedAndThenWhenTheyAreUnknown() throws IOException {
    server.close();
    List<Path> files = FileTree.matching(directory.resolve("warehouse"), "/present-.*\\.parquet");
    assertThat(files).hasSize(3);
    for (Path file : files) {
      Tampering.damage(file, Seeds.random());
    }
    start();
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger("org.siglake.datafile.index.FileIndex");
    logger.addAppender(log);
    answersAsAPlainScanDoes("present");
    logger.detachAppender(log);
    assertThat(log.list).as("one warning for each file").hasSameSizeAs(files);

    server.close();
    for (Path file : files) {
      Tampering.makeUnknown(file);
    }
    start();
    answersAsAPlainScanDoes("present");
    assertThat(scanned("SELECT n FROM present WHERE match_terms(message, 'nowhere')"))
        .isGreaterThan(68_000);
  }

  private static long scanned(String query) {
    return server.sql(query).at("/stats/rows_scanned").asLong();
  }
}
