package org.siglake.sql.plan;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.freshness.StoredTable;
import org.siglake.mapping.Access;
import org.siglake.model.Instants;
import org.siglake.sql.plan.search.StatementFields;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.StatementParser;
import org.siglake.sql.tree.ValueType;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.springframework.util.unit.DataSize;

/** The planner on metadata alone: no server, no engine, and files that exist only as bounds. */
class QueryPlanTest {
  private static final String CONFIG =
      """
      {"index_id": "logs", "doc_mapping": {"mode": "lenient", "timestamp_field": "timestamp",
        "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "status", "type": "long"},
          {"name": "message", "type": "text"}]}}""";
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "timestamp", Types.TimestampType.withZone()),
          optional(2, "status", Types.LongType.get()),
          optional(3, "message", Types.StringType.get()));
  private static final StoredTable LOGS =
      new StoredTable(
          new TableState(
              TenantId.DEFAULT,
              TableMetadata.newTableMetadata(
                  SCHEMA,
                  PartitionSpec.unpartitioned(),
                  "file:///nowhere",
                  Map.of("siglake.config.v1", CONFIG)),
              Frontier.parse("")),
          List.of(file(1, 200, 204), file(2, 200, 404), file(3, 500, 503)),
          null);

  private final List<SqlNode> askedOfEngine = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true                                                          | 3 2 1
          timestamp >= '2026-03-02T00:00:00Z'                           | 3 2
          timestamp < TIMESTAMP '2026-03-02T00:00:00Z'                  | 1
          timestamp < '2026-03-02T00:00:00.000001Z'                     | 2 1
          status = 404                                                  | 2
          status IN (201, 501)                                          | 3 2 1
          NOT status < 500                                              | 3
          status > 404 OR timestamp < '2026-03-02T00:00:00Z'            | 3 1
          status > 404 OR message = 'x'                                 | 3 2 1
          status + 0 = 404                                              | 3 2 1
          status > 404 AND timestamp < '2026-03-02T00:00:00Z'           | ``
          """)
  void keepsTheFilesWhoseBoundsAllowAMatchNewestFirst(String filter, String days) {
    assertThat(files(plan("SELECT * FROM logs WHERE " + filter))).containsExactly(days);
    assertThat(askedOfEngine).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-02", "2026-02-30T00:00:00Z", "2026-03-02T00:00:00.0000001Z"})
  void leavesAnyOtherTimeToTheEngineAndKeepsAllIfItHasNoAnswer(String time) {
    assertThat(files(plan("SELECT * FROM logs WHERE timestamp > '" + time + "'")))
        .containsExactly("3 2 1");
    assertThat(askedOfEngine).hasSize(1);
  }

  @Test
  void prunesByAJoinsConditionOnlyTheSideThatIsNotKept() {
    String join = "SELECT 1 FROM logs a %s JOIN logs b ON a.status = 404 AND b.status = 503";

    assertThat(files(plan(join.formatted("INNER")))).containsExactlyInAnyOrder("2", "3");
    assertThat(files(plan(join.formatted("LEFT")))).containsExactlyInAnyOrder("3 2 1", "3");
    assertThat(files(plan(join.formatted("FULL")))).containsExactly("3 2 1", "3 2 1");
  }

  @Test
  void namesAndTypesEachColumnOfTheResult() {
    QueryPlan plan =
        plan("SELECT *, status, status > 1 AS bad, now() - timestamp AS age FROM logs");

    assertThat(plan.columns())
        .containsExactly("timestamp", "status", "message", "status0", "bad", "age");
    assertThat(plan.columnTypes())
        .map(ValueType::name)
        .containsExactly("TIME", "NUMBER", "TEXT", "NUMBER", "BOOLEAN", "INTERVAL");
  }

  @Test
  void ordersOnlyAPlainSelectNewestFirst() {
    QueryPlan plain = plan("SELECT message FROM logs");
    QueryPlan grouped = plan("SELECT status, count(*) FROM logs GROUP BY 1");
    plain.orderNewestFirst();
    grouped.orderNewestFirst();

    assertThat(((SqlSelect) plain.tree()).getOrderList()).hasToString("`logs`.`timestamp` DESC");
    assertThat(((SqlSelect) grouped.tree()).hasOrderBy()).isFalse();
  }

  @Test
  void refusesANameAtItsPlace() {
    assertThatThrownBy(() -> plan("SELECT 1\nFROM log"))
        .hasMessageContaining("2, column 6")
        .hasMessageContaining("Unknown table \"log\". Did you mean \"logs\"?");
    assertThatThrownBy(() -> plan("SELECT message, count(*) FROM logs"))
        .hasMessageContaining("\"message\" must be in GROUP BY or inside an aggregate.");
  }

  private QueryPlan plan(String sql) {
    ParsedStatement statement =
        new StatementParser(DataSize.ofKilobytes(10), 50).parse(sql, List.of(), Instant.EPOCH);
    return new QueryPlan(
        (ParsedStatement.Select) statement,
        new TenantTables(LOGS.alone(), Access.toAll(TenantId.DEFAULT)),
        constant -> {
          askedOfEngine.add(constant);
          return OptionalLong.empty();
        },
        new StatementFields(() -> {}));
  }

  /** For each reference to a table, the days of its files. */
  private static List<String> files(QueryPlan plan) {
    return plan.scans().stream()
        .map(scan -> String.join(" ", scan.files().stream().map(DataFile::location).toList()))
        .toList();
  }

  /** One hour from the start of a day in March, which is also its name. */
  private static DataFile file(int day, long minStatus, long maxStatus) {
    long start = Instants.toMicros(Instant.parse("2026-03-0" + day + "T00:00:00Z"));
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(Integer.toString(day))
        .withFormat("parquet")
        .withFileSizeInBytes(1000)
        .withMetrics(
            new Metrics(
                10L,
                null,
                Map.of(1, 10L, 2, 10L, 3, 10L),
                Map.of(1, 0L, 2, 0L, 3, 0L),
                null,
                bounds(start, minStatus),
                bounds(start + 3_600_000_000L, maxStatus)))
        .build();
  }

  private static Map<Integer, ByteBuffer> bounds(long micros, long status) {
    return Map.of(
        1, Conversions.toByteBuffer(Types.LongType.get(), micros),
        2, Conversions.toByteBuffer(Types.LongType.get(), status));
  }
}
