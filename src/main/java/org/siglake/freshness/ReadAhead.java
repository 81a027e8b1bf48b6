package org.siglake.freshness;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IORunnable;
import org.apache.iceberg.DataFile;
import org.siglake.catalog.Indexes;
import org.siglake.datafile.index.HeapBatch;
import org.siglake.json.AttributeReader;
import org.siglake.platform.Background;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.format.SegmentId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/**
 * While a table is both written and queried, does in the background what its next query would wait
 * for: it maps the new rows, and reads the manifests and footers of new commits. Thread-safe.
 *
 * <p>Without it, the benchmark's metadata queries take 1.6 times as long during ingest, and its
 * scans 1.5 times.
 */
@RoleComponent(Roles.QUERY)
final class ReadAhead implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReadAhead.class);

  /** For what other processes write and commit. */
  private static final Duration CYCLE = Duration.ofMillis(50);

  private static final Duration INTEREST = Duration.ofSeconds(10);
  private static final Duration PLANNING_TIME = Duration.ofMillis(200);

  /** Less of an active segment is left to grow, or it would be cut into very many batches. */
  private static final long WORTH_A_BATCH = DataSize.ofKilobytes(256).toBytes();

  private final WalAccess wal;
  private final MappedBatches batches;
  private final Indexes indexes;
  private final TableFiles files;
  private final Map<Lane, Follower> followers = new ConcurrentHashMap<>();
  private final Background background = new Background("read-ahead");

  ReadAhead(WalAccess wal, MappedBatches batches, Indexes indexes, TableFiles files) {
    this.wal = wal;
    this.batches = batches;
    this.indexes = indexes;
    this.files = files;

    wal.onAppend(this::written);
  }

  /** Notes what a query has met, as more are likely to follow. */
  void queried(SegmentRows uncommitted, List<DataFile> committed) {
    Lane lane = uncommitted.table().lane();
    Follower follower = followers.get(lane);
    if (follower != null) {
      follower.queriedNanos = System.nanoTime();
    } else if (uncommitted.maxRowCount() > SegmentRows.FEW_ROWS) {
      Follower started = new Follower(uncommitted, committed);
      if (followers.putIfAbsent(lane, started) == null) {
        background.after(CYCLE, started::follow);
      }
    }
  }

  private void written(Lane lane) {
    Follower follower = followers.get(lane);
    if (follower != null && !follower.due.getAndSet(true)) {
      background.submit(follower::mapNewRows);
    }
  }

  @Override
  public void close() {
    background.close();
  }

  /** But for its first two fields, it belongs to the background thread. */
  private final class Follower {
    private volatile long queriedNanos = System.nanoTime();
    private final AtomicBoolean due = new AtomicBoolean();
    private final AttributeReader attributes = new AttributeReader();
    private TableState table;
    private List<DataFile> known;
    private Set<SegmentId> waiting;
    private Frontier mapped;

    Follower(SegmentRows uncommitted, List<DataFile> known) {
      this.table = uncommitted.table();
      this.waiting = uncommitted.segments().stream().map(Segment::id).collect(Collectors.toSet());
      this.known = known;
      this.mapped = table.frontier();
    }

    void follow() {
      if (System.nanoTime() - queriedNanos > INTEREST.toNanos()) {
        followers.remove(table.lane());
        return;
      }
      background.after(CYCLE, this::follow);
      quietly(this::readNewCommits);
      mapNewRows();
    }

    void mapNewRows() {
      due.set(false);
      quietly(
          () -> {
            Backlog backlog = wal.backlog(table.lane());
            List<Segment> fresh = backlog.ahead(mapped).segments();
            long usualBytes =
                fresh.stream()
                    .mapToLong(segment -> segment.summary().plainLength())
                    .max()
                    .orElse(0);
            long usualRows = fresh.stream().mapToLong(Segment::rows).max().orElse(0);
            int segments = backlog.sealed().size() + 1;
            // With more waiting, the machine has no time to spare either.
            if (batches.canHold(usualRows * segments, usualBytes * segments)) {
              fresh.forEach(
                  segment ->
                      map(segment, backlog.sealed().contains(segment.id()) ? 1 : WORTH_A_BATCH));
            }
            mapped = mapped.past(backlog.sealed());
          });
    }

    /**
     * A commit shows in the WAL, whose segments it moves on, so an idle lane costs the catalog
     * nothing.
     */
    private void readNewCommits() throws IOException {
      Backlog backlog = wal.backlog(table.lane());
      boolean moved = !backlog.sealed().containsAll(waiting);
      waiting = backlog.sealed();
      if (moved) {
        indexes
            .resolve(backlog)
            .filter(now -> !now.metadataLocation().equals(table.metadataLocation()))
            .ifPresent(this::moveTo);
      }
    }

    private void quietly(IORunnable task) {
      try {
        task.run();
      } catch (IOException | RuntimeException e) {
        // A query will meet the same fault, and has somebody to tell.
        LOG.debug("Not reading ahead in {}", table.lane(), e);
      }
    }

    private void moveTo(TableState now) {
      // A query that has just begun on the state before may still want its batches.
      background.after(
          batches.isFillingUp() ? Duration.ZERO : PLANNING_TIME,
          () -> batches.forgetCommitted(now));
      table = now;
      mapped = now.frontier();
      Set<String> old = known.stream().map(DataFile::location).collect(Collectors.toSet());
      known = files.list(now);
      known.stream().filter(file -> !old.contains(file.location())).forEach(files::index);
    }

    private void map(Segment segment, long leastBytes) {
      List<HeapBatch.Use> uses = batches.askedOf(segment.lane());
      for (long start = segment.start(); segment.plainBytes(start, segment.end()) >= leastBytes; ) {
        MappedBatches.Batch batch = batches.get(table, segment, start);
        batch.rows().prepare(uses, attributes);
        start = batch.end();
      }
    }
  }
}
