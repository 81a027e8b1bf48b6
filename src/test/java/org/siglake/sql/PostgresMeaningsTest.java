package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** The server and PostgreSQL both give the rows that postgres.txt lists. */
@ExtendWith(SampleServer.class)
class PostgresMeaningsTest {

  static Stream<Arguments> cases() {
    return CaseFiles.pairs("postgres.txt");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void theServerGivesTheRows(String sql, String rows, TestServer server) {
    assertThat(
            server
                .sql(sql)
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(PostgresMeaningsTest::text).toList())
                .toList())
        .hasToString(rows);
  }

  @Test
  @Tag("services")
  @EnabledIfEnvironmentVariable(
      named = "SIGLAKE_TEST_POSTGRES",
      matches = ".+",
      disabledReason = "SIGLAKE_TEST_POSTGRES must name a Postgres; .ci/service-tests sets it")
  void postgresGivesThemToo() throws SQLException {
    try (Connection connection = new Services().database().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      for (Object[] pair : cases().map(Arguments::get).toList()) {
        try (ResultSet result = statement.executeQuery((String) pair[0])) {
          assertThat(rows(result)).as("%s", pair[0]).hasToString((String) pair[1]);
        }
      }
    }
  }

  private static String text(JsonNode value) {
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toPlainString()
        : (value.isString() ? value.asString().replace(":00.000000Z", "") : value.toString());
  }

  private static List<List<Object>> rows(ResultSet result) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        Object value = result.getObject(i);
        row.add(
            value instanceof Timestamp
                ? result.getObject(i, OffsetDateTime.class).toLocalDateTime()
                : value);
      }
      rows.add(row);
    }
    return rows;
  }
}
