package org.siglake.query;

import java.io.IOException;
import java.time.Clock;
import java.util.function.BooleanSupplier;
import org.siglake.audit.AuditLog;
import org.siglake.audit.UnauditedQueries;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.admission.Arrival;
import org.siglake.query.admission.QueryQueue;
import org.siglake.security.Identity;
import org.siglake.sql.FieldQueries;
import org.siglake.sql.QueryEngine;

/**
 * The way in for whatever reads rows on a caller's behalf. Each request waits its turn, has a
 * deadline, stops when its caller leaves, and gives one row of the audit however it ends.
 * Thread-safe.
 *
 * <pre>{@code
 * service.serve(caller, "/my/route", client::hasLeft, call -> {
 *   call.describe(whatWasTyped);
 *   call.run(translate(whatWasTyped), sink);
 * });
 * }</pre>
 */
@RoleComponent(Roles.QUERY)
public record QueryService(
    QueryEngine engine,
    FieldQueries fields,
    QueryQueue queue,
    AuditLog audit,
    UnauditedQueries unaudited,
    QuerySettings settings,
    Clock clock) {

  /** Reads one request, and answers it. What it throws before its first query is a refusal. */
  public interface Handler {
    void handle(QueryCall call) throws IOException;
  }

  /**
   * Runs the handler on this thread, and throws any failure as a {@link SiglakeException}.
   *
   * @param endpoint names the route in the audit
   * @param callerHasLeft is asked on this thread now and then, while a query waits or runs
   */
  public void serve(
      Identity caller, String endpoint, BooleanSupplier callerHasLeft, Handler handler) {
    audit.requireRoom(caller.tenant());
    try (UnauditedQueries.Request unused = unaudited.begin(caller.tenant());
        QueryQueue.Ticket ticket = queue.ticket(caller.tenant())) {
      Arrival arrival = new Arrival(caller, endpoint, clock.instant());
      QueryCall call =
          new QueryCall(engine, fields, arrival, ticket, settings.timeout(), callerHasLeft);
      try {
        handler.handle(call);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        SiglakeException failure = Failures.explain(e);
        call.fail(failure);
        throw failure;
      } finally {
        call.toAudit(clock.instant()).ifPresent(audit::add);
      }
    }
  }
}
