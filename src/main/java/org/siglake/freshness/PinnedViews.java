package org.siglake.freshness;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.LaneStatus;
import org.siglake.catalog.Lanes;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.storage.Pin;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;

/** Opens views that hold each acknowledged row once, wherever the drain has got to. Thread-safe. */
@RoleComponent(Roles.QUERY)
record PinnedViews(
    Indexes indexes,
    Lanes lanes,
    TableFiles files,
    WalAccess wal,
    WalBuffer buffer,
    ReadAhead readAhead)
    implements TableViews {

  @Override
  public List<IndexId> list(TenantId tenant, Predicate<IndexId> chosen) {
    SortedSet<IndexId> names = indexes.tableNames(tenant);
    try {
      for (Lane lane : wal.lanes(tenant)) {
        if (chosen.test(lane.index()) && !names.contains(lane.index()) && resolves(lane)) {
          names.add(lane.index());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the WAL", e);
    }
    return names.stream().filter(chosen).toList();
  }

  private boolean resolves(Lane lane) throws IOException {
    try {
      return indexes.resolve(wal.backlog(lane)).isPresent();
    } catch (SiglakeException e) {
      // Its rows wait, and waitingRows says why. The other tables are none the worse.
      return false;
    }
  }

  @Override
  public Optional<TableView> open(TenantId tenant, IndexId id) {
    try {
      Backlog backlog = wal.backlog(new Lane(tenant, id));
      Optional<TableState> table = indexes.resolve(backlog);
      if (table.isEmpty()) {
        return Optional.empty();
      }
      WalBuffer.Pinned pinned = buffer.pin(table.get(), backlog);
      List<DataFile> committed = files.list(table.get());
      readAhead.queried(pinned.rows(), committed);
      return Optional.of(new View(files, committed, buffer, pinned.rows(), pinned.completeness()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the WAL of " + id, e);
    }
  }

  @Override
  public Completeness waitingRows(TenantId tenant, Predicate<IndexId> chosen) {
    try {
      Completeness all = Completeness.WHOLE;
      for (LaneStatus lane : lanes.report(tenant, chosen)) {
        all = lane.state() == LaneStatus.State.IDLE ? all : all.plus(waiting(tenant, lane));
      }
      return all;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the WAL", e);
    }
  }

  /** Rows that no index or template has claimed are no table's yet, so no answer lacks them. */
  private Completeness waiting(TenantId tenant, LaneStatus lane) throws IOException {
    try {
      indexes.resolve(wal.backlog(new Lane(tenant, lane.indexId())));
    } catch (SiglakeException e) {
      return Completeness.gap(e.getMessage());
    }
    return Completeness.note(
        requireNonNullElse(
            lane.advice(),
            "Rows for \"%s\" are waiting for a compactor to create it from its template."
                .formatted(lane.indexId())));
  }

  @Override
  public Pin pin(Collection<DataFile> wanted, Runnable checkpoint) {
    return CheckedPins.pin(files, wanted, checkpoint);
  }

  private record View(
      TableFiles storage,
      List<DataFile> files,
      WalBuffer source,
      SegmentRows uncommitted,
      Completeness completeness)
      implements TableView {
    @Override
    public TableState table() {
      return uncommitted.table();
    }

    @Override
    public BufferedRows buffer(TimeRange times) {
      return uncommitted.within(times);
    }

    @Override
    public Pin hold() {
      return source.hold(uncommitted);
    }

    @Override
    public boolean isBufferCommitted() {
      return source.isCommitted(uncommitted);
    }
  }
}
