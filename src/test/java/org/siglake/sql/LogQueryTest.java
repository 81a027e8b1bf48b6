package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.Access;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.search.Filter;
import org.siglake.search.Target;
import org.siglake.search.ValueTest;
import org.siglake.sql.LogQuery.Counts;
import org.siglake.sql.LogQuery.Order;
import org.siglake.sql.LogQuery.Result;
import org.siglake.sql.LogQuery.Rows;
import org.siglake.sql.LogQuery.Values;
import org.siglake.sql.ResultSink.Column;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.tree.ValueType;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.springframework.beans.factory.annotation.Autowired;

/** A typed query against the SQL that means the same, over files and the buffer. */
@ServerTest(manual = true)
class LogQueryTest {
  private static final Filter ANY = Filter.everyRow();
  private static final TimeRange DAY =
      new TimeRange(micros("2026-03-02T00:00:00Z"), micros("2026-03-03T00:00:00Z") - 1);
  private static final String IN_DAY = " timestamp >= '2026-03-02' AND timestamp < '2026-03-03' ";
  private static final Rows NEWEST_IDS = new Rows(List.of("id"), Order.NEWEST_FIRST);
  private static final long NO_LIMIT = Query.Limits.NONE;

  @Autowired private ManualServer server;

  private static final class Answer implements ResultSink {
    List<Column> columns;
    final List<List<Object>> rows = new ArrayList<>();
    QueryOutcome outcome;

    @Override
    public void columns(List<Column> given) {
      columns = given;
    }

    @Override
    public void row(List<Object> values) {
      rows.add(values);
    }
  }

  @BeforeAll
  static void start(@Autowired ManualServer server) throws IOException {
    server.createIndex(SampleLogs.LOGS_CONFIG);
    server.createIndex(SampleLogs.SERVICES_CONFIG);
    server.bulk("services", SampleLogs.SERVICES);
    server.bulk("logs", SampleLogs.logs().subList(0, 400));
    server.drain();
    server.bulk("logs", SampleLogs.logs().subList(400, SampleLogs.ROWS));
  }

  static Stream<Arguments> rows() {
    Filter errors =
        new Filter.All(
            List.of(
                term("status", new ValueTest.Range(new ValueTest.Bound("500", true), null)),
                new Filter.Not(term("region", new ValueTest.Equals("eu")))));
    Filter words =
        new Filter.Any(
            List.of(
                new Filter.Term(new Target.Text(), new ValueTest.Phrase("disk full")),
                term("message", new ValueTest.Contains("it's \"fine\""))));
    return Stream.of(
        arguments(
            logs(DAY, ANY, new Rows(List.of("*", "_seq", "timestamp"), Order.NEWEST_FIRST), 7),
            "SELECT *, _seq, timestamp FROM logs WHERE" + IN_DAY + "ORDER BY id DESC LIMIT 7"),
        arguments(
            logs(DAY, errors, new Rows(List.of("id", "k8s.pod"), Order.OLDEST_FIRST), NO_LIMIT),
            "SELECT id, k8s.pod FROM logs WHERE status >= 500 AND region IS DISTINCT FROM 'eu' AND"
                + (IN_DAY + "ORDER BY id")),
        arguments(
            new LogQuery("lo*", TimeRange.ALL, words, "service:cart", NEWEST_IDS, 20),
            "SELECT id FROM logs WHERE service = 'cart' AND message IN ('DISK FULL', 'it''s \"fine\"')"
                + " ORDER BY id DESC LIMIT 20"),
        arguments(
            new LogQuery(
                "*s",
                new TimeRange(micros("2026-01-02T00:00:00Z"), micros("2026-03-01T00:20:00Z")),
                ANY,
                "",
                new Rows(List.of("_index", "service"), Order.OLDEST_FIRST),
                NO_LIMIT),
            "SELECT _index, service FROM \"*s\" WHERE coalesce(since, timestamp)"
                + " BETWEEN '2026-01-02' AND '2026-03-01 00:20:00' ORDER BY coalesce(since, timestamp)"));
  }

  static Stream<Arguments> counts() {
    return Stream.of(
        arguments(
            logs(DAY, ANY, new Counts(null, List.of()), 1),
            "SELECT count(*) FROM logs WHERE" + IN_DAY),
        arguments(
            logs(DAY, ANY, new Counts(Duration.ofMinutes(90), List.of("region")), NO_LIMIT),
            "SELECT date_bin('90 minutes', timestamp), region, count(*) FROM logs WHERE"
                + (IN_DAY + "GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2")),
        arguments(
            logs(
                TimeRange.ALL,
                term("method", new ValueTest.Equals("GET")),
                new Counts(Duration.ofDays(1), List.of("level", "k8s.pod", "status", "level")),
                50),
            "SELECT date_trunc('day', timestamp), level, k8s.pod, status::text, count(*) FROM logs"
                + " WHERE method = 'GET' GROUP BY 1, 2, 3, 4 ORDER BY 1, 5 DESC, 2, 3, 4 LIMIT 50"),
        arguments(
            new LogQuery(
                "*s",
                TimeRange.ALL,
                ANY,
                "",
                new Counts(Duration.ofDays(1), List.of("service")),
                9),
            "SELECT date_trunc('day', coalesce(since, timestamp)), service, count(*) FROM \"*s\""
                + " GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2 LIMIT 9"),
        arguments(
            logs(DAY, ANY, new Values("user", "user-1"), 5),
            "SELECT user, count(*) FROM logs WHERE user LIKE 'user-1%' AND"
                + (IN_DAY + "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5")));
  }

  @ParameterizedTest
  @MethodSource({"rows", "counts"})
  void answersAsTheEquivalentSqlDoes(LogQuery query, String sql) {
    assertThat(run(query).rows).isNotEmpty().isEqualTo(run(sql(sql)).rows);
  }

  @Test
  void prunesAndCountsFromMetadataAsSqlDoes() {
    Answer typed = run(logs(DAY, ANY, new Counts(Duration.ofDays(1), List.of("level")), NO_LIMIT));
    String text = "SELECT date_trunc('day', timestamp), level, count(*) FROM logs WHERE";

    assertThat(typed.outcome.cost().filesToScan()).isZero();
    assertThat(typed.outcome.stats().rowsScanned())
        .isEqualTo(run(sql(text + IN_DAY + "GROUP BY 1, 2")).outcome.stats().rowsScanned());
    assertThat(typed.columns)
        .containsExactly(
            new Column(LogQuery.TIME, ValueType.TIME),
            new Column("level", ValueType.TEXT),
            new Column(LogQuery.COUNT, ValueType.NUMBER));
  }

  @Test
  void readsNamesAndValuesOnlyAsText() {
    String odd = "a\"b' OR true --\\";
    Filter term = term(odd, new ValueTest.Equals(odd));

    assertThat(run(logs(DAY, term, NEWEST_IDS, 1)).rows).isEmpty();
    assertThat(run(logs(DAY, ANY, new Values(odd, odd), 1)).rows).isEmpty();
    assertThat(run(logs(DAY, new Filter.Not(term), new Counts(null, List.of(odd)), 1)).rows)
        .containsExactly(Arrays.asList(null, 240L));
  }

  @Test
  void findsNothingInAnEmptyRangeOrForAValueThatCannotFit() {
    assertThat(run(logs(TimeRange.EMPTY, ANY, NEWEST_IDS, 1)).rows).isEmpty();
    assertThat(run(logs(DAY, term("status", new ValueTest.Equals("x")), NEWEST_IDS, 1)).rows)
        .isEmpty();
  }

  @Test
  void refusesWhatHasNoMeaningWithoutAPlaceInSql() {
    Filter range = term("status", new ValueTest.Range(new ValueTest.Bound("x", true), null));

    assertThatThrownBy(() -> run(new LogQuery("nope", DAY, ANY, "", NEWEST_IDS, 1)))
        .cause()
        .hasMessageStartingWith("Unknown table \"nope\".");
    assertThatThrownBy(() -> run(logs(DAY, range, NEWEST_IDS, 1)))
        .cause()
        .hasMessageStartingWith("The filter has a wrong range: \"status\" holds numbers");
    assertThatThrownBy(() -> run(logs(DAY, ANY, new Rows(List.of(""), Order.NEWEST_FIRST), 1)))
        .cause()
        .hasMessage("The name of a table or a column cannot be empty.");
  }

  @Test
  void answersFromMetadataWithAnEngineThatNeverStarts() {
    TimeRange since = new TimeRange(micros("2026-01-02T00:00:00Z"), Long.MAX_VALUE);
    Supplier<EmbeddedEngine> broken =
        () -> {
          throw new IllegalStateException("No engine");
        };
    try (QueryEngine engine =
        new QueryEngine(
            server.bean(TableViews.class),
            server.bean(SqlSettings.class),
            broken,
            server.bean(BufferAllocator.class),
            server.clock)) {
      for (Query.Statement statement :
          List.of(
              sql("SHOW TABLES"),
              sql("DESCRIBE logs"),
              sql("SELECT team, count(*) FROM services GROUP BY 1 ORDER BY 1"),
              new LogQuery("services", since, ANY, "", new Counts(null, List.of()), 1))) {
        assertThat(run(engine, statement).rows).isNotEmpty().isEqualTo(run(statement).rows);
      }
      assertThatThrownBy(() -> run(engine, sql("SELECT max(latency + 1) FROM logs")))
          .hasRootCauseMessage("No engine");
    }
  }

  private Answer run(Query.Statement statement) {
    return run(server.bean(QueryEngine.class), statement);
  }

  private static Answer run(QueryEngine engine, Query.Statement statement) {
    Query.Limits limits = Query.Limits.ofRows(NO_LIMIT);
    Query query =
        new Query(Access.toAll(TenantId.DEFAULT), statement, false, limits, Query.Engine.EMBEDDED);
    Answer answer = new Answer();
    answer.outcome = engine.run(query, new QueryHandle(Duration.ofMinutes(1)), answer).join();
    return answer;
  }

  private static Query.Statement sql(String text) {
    return new Query.Sql(text, List.of(), false);
  }

  private static LogQuery logs(TimeRange times, Filter filter, Result result, long limit) {
    return new LogQuery("logs", times, filter, "", result, limit);
  }

  private static Filter term(String field, ValueTest test) {
    return new Filter.Term(new Target.Field(field), test);
  }

  private static long micros(String time) {
    return Instants.toMicros(Instant.parse(time));
  }
}
