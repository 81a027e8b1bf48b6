package org.siglake.catalog;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.catalog.LaneStatus.State;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.templates.Templates;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;

/** Reports on a tenant's lanes, from the WAL and the catalog alone. Thread-safe. */
@RoleComponent(Roles.QUERY)
public record Lanes(Wal wal, Tables tables, Templates templates, Clock clock) {
  private static final Duration STALLED_AGE = Duration.ofMinutes(5);

  /** The lanes of the chosen ids, in order. A lane with neither a table nor rows is left out. */
  public List<LaneStatus> report(TenantId tenant, Predicate<IndexId> chosen) throws IOException {
    List<LaneStatus> report = new ArrayList<>();
    for (Lane lane : wal.lanes(tenant)) {
      if (chosen.test(lane.index())) {
        status(lane).ifPresent(report::add);
      }
    }
    report.sort(Comparator.comparing(LaneStatus::indexId));
    return report;
  }

  private Optional<LaneStatus> status(Lane lane) throws IOException {
    Backlog backlog = wal.wholeBacklog(lane);
    Optional<TableState> table = tables.load(lane.table());
    Backlog.Pending pending =
        backlog.ahead(table.map(TableState::frontier).orElseGet(() -> tables.fence(lane)));
    if (pending.isEmpty()) {
      return table.map(present -> status(lane, State.IDLE, pending, null));
    }
    try {
      if (table.isEmpty() && !hasConfig(lane)) {
        return Optional.of(status(lane, State.UNRESOLVED, pending, howToRelease(lane)));
      }
    } catch (SiglakeException unreadableTemplate) {
      return Optional.of(status(lane, State.STALLED, pending, unreadableTemplate.getMessage()));
    }
    String stall = stall(pending);
    return Optional.of(
        status(lane, stall == null ? State.DRAINING : State.STALLED, pending, stall));
  }

  private boolean hasConfig(Lane lane) throws IOException {
    return lane.index().isBuiltIn() || templates.configFor(lane.tenant(), lane.index()).isPresent();
  }

  private static String howToRelease(Lane lane) {
    return ("Rows for \"%1$s\" are waiting in the WAL, since no index or template has that name. To"
            + " release them, create the index (POST /api/v1/indexes) or a template that matches it"
            + " (PUT /api/v1/index-templates/ID). To discard them, DELETE /api/v1/indexes/%1$s.")
        .formatted(lane.index());
  }

  private @Nullable String stall(Backlog.Pending pending) {
    if (!pending.obstacles().isEmpty()) {
      return pending.obstacles().get(pending.obstacles().firstKey())
          + " Its writer's later segments wait behind it.";
    }
    return oldestAge(pending).filter(age -> age.compareTo(STALLED_AGE) >= 0).isPresent()
        ? "Check that a compactor is running, and what its log says of this index."
        : null;
  }

  private LaneStatus status(
      Lane lane, State state, Backlog.Pending pending, @Nullable String advice) {
    return new LaneStatus(
        lane.index(),
        state,
        pending.rows(),
        pending.segments().stream().mapToLong(segment -> segment.end() - segment.start()).sum(),
        pending.segments().size() + pending.obstacles().size(),
        oldestAge(pending).map(age -> Math.max(0, age.toSeconds())).orElse(null),
        advice);
  }

  private Optional<Duration> oldestAge(Backlog.Pending pending) {
    return pending.segments().stream()
        .map(segment -> Duration.between(segment.summary().created(), clock.instant()))
        .max(Comparator.naturalOrder());
  }
}
