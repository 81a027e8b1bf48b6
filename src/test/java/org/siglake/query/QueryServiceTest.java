package org.siglake.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.siglake.audit.AuditLog;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.query.format.Format;
import org.siglake.security.Identity;
import org.siglake.sql.Query;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.springframework.beans.factory.annotation.Autowired;

/** The service as an adapter sees it, with no HTTP in between. */
@ServerTest(
    manual = true,
    flags = {"--max-open-queries=4", "--max-running-queries=1"})
class QueryServiceTest {
  private static final Identity CALLER = new Identity(TenantId.DEFAULT, "ada", null);
  private static final Query ENDLESS =
      sql("WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t");

  @Autowired private ManualServer server;
  @Autowired private QueryService service;

  @Test
  void auditsSeveralQueriesOfOneRequestOnceInTheCallersWords() {
    List<Object> values = new ArrayList<>();
    service.serve(
        CALLER,
        "/two",
        () -> false,
        call -> {
          call.describe("one plus two");
          call.run(sql("SELECT 'one'"), values::addAll);
          call.run(sql("SELECT 'two'"), values::addAll);
        });

    assertThat(values).containsExactly("one", "two");
    assertThat(audit("/two")).containsExactly("ada succeeded one plus two");
  }

  @Test
  void auditsAFailureBeforeTheFirstQueryAsARefusal() {
    QueryService.Handler unreadable =
        call -> {
          call.describe("{app=");
          throw SiglakeException.invalid("The brace is never closed.");
        };

    assertFails("/unread", false, unreadable, ErrorCode.INVALID_INPUT, "never closed");
    assertFails(
        "/wrong", false, call -> call.estimate(sql("SELECT x")), ErrorCode.INVALID_INPUT, "\"x\"");
    assertThat(audit("/unread")).containsExactly("ada refused {app=");
    assertThat(audit("/wrong")).containsExactly("ada failed ");
  }

  @Test
  void stopsAQueryWhoseCallerHasLeft() {
    assertFails(
        "/left", true, call -> call.run(ENDLESS, row -> {}), ErrorCode.CANCELLED, "went away");

    assertThat(audit("/left")).containsExactly("ada cancelled ");
  }

  @Test
  void stopsAQueryAtTheDeadlineOfItsRequest() {
    QueryService.Handler hurried =
        call -> {
          call.limitTime(Duration.ofSeconds(1));
          call.run(ENDLESS, row -> {});
        };

    assertFails("/late", false, hurried, ErrorCode.TIMEOUT, "time limit of 1 s");
    assertThat(audit("/late")).containsExactly("ada timeout ");
  }

  @Test
  void keepsARequestsPlaceUntilItsHandlerReturns() {
    QueryService.Handler one = call -> call.estimate(sql("SELECT 1"));
    Runnable third = () -> assertFails("/full", false, one, ErrorCode.TOO_MANY_REQUESTS, "no room");

    holdingAPlace(() -> holdingAPlace(third));
    service.serve(CALLER, "/full", () -> false, one);

    assertThat(audit("/full")).containsExactly("ada refused ", "ada succeeded ");
  }

  @Test
  void cancelsAStreamWhoseBlocksNobodyTakes() {
    Query large = sql("SELECT repeat('x', 1000) FROM generate_series(1, 10000)");
    QueryCall.BlockSink closed =
        block -> {
          throw new IOException("Broken pipe");
        };

    assertFails(
        "/stream",
        false,
        call -> call.stream(large, Format.CSV, closed),
        ErrorCode.CANCELLED,
        "stopped reading");
    assertThat(audit("/stream")).containsExactly("ada cancelled ");
  }

  @Test
  void refusesAQueryWhileTheAuditHasNoRoomForItsRow() {
    QueryService.Handler wordy =
        call -> {
          call.describe("x".repeat(1 << 16));
          call.estimate(sql("SELECT 1"));
        };
    AuditLog log = server.bean(AuditLog.class);
    log.flush();

    // No flush gets anywhere while this thread holds the log, and 64 such rows are 8 MiB.
    synchronized (log) {
      for (int i = 0; i < 64; i++) {
        service.serve(CALLER, "/wordy", () -> false, wordy);
      }
      assertFails("/wordy", false, wordy, ErrorCode.OVERLOADED, "cannot be audited");
    }

    assertThat(audit("/wordy")).hasSize(64);
  }

  private void holdingAPlace(Runnable meanwhile) {
    service.serve(
        CALLER,
        "/held",
        () -> false,
        call -> {
          call.estimate(sql("SELECT 1"));
          meanwhile.run();
        });
  }

  private void assertFails(
      String endpoint, boolean left, QueryService.Handler handler, ErrorCode code, String message) {
    assertThatThrownBy(() -> service.serve(CALLER, endpoint, () -> left, handler))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            SiglakeException.class, failure -> assertThat(failure.code()).isEqualTo(code));
  }

  private List<Object> audit(String endpoint) {
    server.bean(AuditLog.class).flush();
    Query query =
        sql(
            "SELECT concat_ws(' ', subject, status, query) FROM query_audit WHERE endpoint = '%s' ORDER BY timestamp"
                .formatted(endpoint));
    List<Object> rows = new ArrayList<>();
    service.serve(CALLER, "/audit", () -> false, call -> call.run(query, rows::addAll));
    return rows;
  }

  private static Query sql(String text) {
    return new Query(
        CALLER.access(),
        new Query.Sql(text, List.of(), false),
        false,
        Query.Limits.ofRows(Query.Limits.NONE),
        Query.Engine.EMBEDDED);
  }
}
