package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** The server answers as DuckDB does on its own, on the same rows. */
@ExtendWith(SampleServer.class)
class DifferentialTest {
  /** Sums of doubles depend on the order of the rows in their last digits. */
  private static final MathContext SIGNIFICANT = new MathContext(11);

  private static PlainDuckDb duckDb;

  @BeforeAll
  static void load(@TempDir Path directory) throws IOException, SQLException {
    duckDb = new PlainDuckDb(directory);
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  static List<Arguments> queries() {
    List<Arguments> queries = new ArrayList<>();
    List<String> lines = CaseFiles.lines("differential.sql");
    for (int i = 0; i < lines.size(); i++) {
      String ours = lines.get(i);
      boolean translated = i + 1 < lines.size() && lines.get(i + 1).startsWith("=");
      queries.add(Arguments.of(ours, translated ? lines.get(++i).substring(1) : ours));
    }
    return queries;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("queries")
  void answersAsDuckDbDoes(String sql, String duckDbSql, TestServer server) throws SQLException {
    Stream<String> actual =
        server.sql(sql).get("rows").valueStream().map(DifferentialTest::comparable);
    Stream<String> expected = duckDb.rows(duckDbSql).stream().map(DifferentialTest::comparable);

    if (isOrdered(sql)) {
      assertThat(actual.toList()).isEqualTo(expected.toList());
    } else {
      assertThat(actual.sorted().toList()).isEqualTo(expected.sorted().toList());
    }
  }

  @Test
  void theRowsAreSplitBetweenFilesAndTheBuffer(TestServer server) {
    JsonNode buffered =
        server.sql("SELECT id FROM logs WHERE id >= " + SampleServer.COMMITTED_ROWS);
    JsonNode all = server.sql("SELECT id FROM logs");

    assertThat(buffered.at("/cost/files_to_scan").asInt()).isZero();
    assertThat(buffered.get("row_count").asInt()).isEqualTo(150);
    assertThat(all.at("/cost/files_to_scan").asInt()).isGreaterThan(1);
    assertThat(all.get("row_count").asInt()).isEqualTo(SampleLogs.ROWS);
  }

  static boolean isOrdered(String sql) {
    String outer = sql;
    while (outer.contains("(")) {
      outer = outer.replaceAll("\\([^()]*\\)|'[^']*\\([^']*'", "");
    }
    return outer.contains("ORDER BY");
  }

  static String comparable(JsonNode value) {
    if (value.isContainer()) {
      return value.valueStream().map(DifferentialTest::comparable).toList().toString();
    }
    return value.isNumber()
        ? value.decimalValue().round(SIGNIFICANT).stripTrailingZeros().toPlainString()
        : value.toString();
  }
}
