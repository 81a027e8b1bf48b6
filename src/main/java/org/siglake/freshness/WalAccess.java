package org.siglake.freshness;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.siglake.catalog.WalBinding;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.ActiveSegments;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.write.WalWriter;

/** What the queries of this process can see of the WAL. Thread-safe. */
@RoleComponent(Roles.QUERY)
final class WalAccess {
  private final Wal wal;
  private final @Nullable WalWriter localWriter;
  private final ActiveSegments active;
  private final WalBinding binding;
  private final FreshnessSettings settings;

  WalAccess(
      Wal wal, Optional<WalWriter> localWriter, WalBinding binding, FreshnessSettings settings) {
    this.wal = wal;
    this.localWriter = localWriter.orElse(null);
    this.active = new ActiveSegments(wal);
    this.binding = binding;
    this.settings = settings;
  }

  Wal wal() {
    return wal;
  }

  List<Lane> lanes(TenantId tenant) throws IOException {
    return settings.readsWal() ? wal.lanes(tenant) : List.of();
  }

  void onAppend(Consumer<Lane> listener) {
    if (localWriter != null) {
      localWriter.onAppend(listener);
    }
  }

  /** Has every acknowledged row that is not committed, whichever server took it. */
  Backlog backlog(Lane lane) throws IOException {
    if (!settings.readsWal()) {
      return wal.emptyBacklog(lane);
    }
    return localWriter == null ? active.backlog(lane) : localWriter.backlog(lane);
  }

  /** The rows that {@link #backlog} could not show. */
  Completeness unseen(TableState table) throws IOException {
    if (table.id().isSystemTable()) {
      return Completeness.WHOLE;
    }
    if (binding.isBrokenLately()) {
      String problem = binding.mismatch();
      return settings.readsWal()
          ? Completeness.gap(problem)
          : Completeness.note("An unknown number of rows wait for their commit. " + problem);
    }
    long waiting =
        settings.readsWal() ? 0 : active.backlog(table.lane()).ahead(table.frontier()).rows();
    return waiting == 0
        ? Completeness.WHOLE
        : Completeness.note(
            "%d rows of \"%s\" wait for their commit, and are left out (--query-wal-buffer=false)."
                .formatted(waiting, table.id()));
  }
}
