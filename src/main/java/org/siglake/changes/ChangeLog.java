package org.siglake.changes;

import java.io.IOException;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.changes.Change.Outcome;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.security.Identity;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Records each change before it is made, so that no crash leaves one without its author, and then
 * adds how it ended. Thread-safe.
 */
@Component
public record ChangeLog(ChangeStore store, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(ChangeLog.class);

  /** What a command does to a table. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException;
  }

  /** Does a command's work in the name of the operating system's user. */
  public <T> T recordCommand(TenantId tenant, String command, String target, Work<T> work)
      throws IOException {
    Identity user = new Identity(tenant, System.getProperty("user.name"), null);
    Entry entry = begin(user, null, command, List.of(target));
    Outcome outcome = Outcome.FAILED;
    try {
      T result = work.run();
      outcome = Outcome.SUCCEEDED;
      return result;
    } finally {
      entry.end(outcome, List.of());
    }
  }

  /** Fails if the record cannot be stored, and the change must then not be made. */
  Entry begin(Identity caller, @Nullable String address, String action, List<String> targets) {
    Change change =
        new Change(
            clock.instant().truncatedTo(ChronoUnit.MICROS),
            caller.subject(),
            caller.email(),
            address,
            action,
            targets,
            Outcome.STARTED);
    Entry entry = new Entry(caller.tenant(), change);
    try {
      store.write(entry.tenant, entry.id, change);
    } catch (IOException e) {
      LOG.error("Cannot record a change", e);
      throw ErrorCode.UNAVAILABLE.error(
          e,
          "Nothing was changed, as the warehouse cannot take the record of who asked. Try again.");
    }
    return entry;
  }

  /** A change under way. What has happened by its end stands, so its methods never fail. */
  final class Entry {
    private final UUID id = UUID.randomUUID();
    private final TenantId tenant;
    private final Change change;

    private Entry(TenantId tenant, Change change) {
      this.tenant = tenant;
      this.change = change;
    }

    void end(Outcome outcome, List<String> moreTargets) {
      List<String> targets =
          Stream.concat(change.targets().stream(), moreTargets.stream()).distinct().toList();
      try {
        store.write(tenant, id, change.ended(outcome, targets));
      } catch (IOException | RuntimeException e) {
        Failures.log(LOG, "Cannot record how " + change.action() + " ended", e);
      }
    }

    /** For a request that turned out to change nothing. */
    void withdraw() {
      try {
        store.delete(tenant, id, change);
      } catch (IOException | RuntimeException e) {
        Failures.log(LOG, "Cannot withdraw the record of " + change.action(), e);
      }
    }
  }
}
