package org.siglake.freshness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.platform.MemoryBudget;
import org.siglake.table.TableState;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentId;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.WalWriter;

/** The uncommitted segments that this process can see. Thread-safe. */
public final class WalBuffer {
  private final Wal wal;
  private final @Nullable WalWriter localWriter;
  private final FreshnessSettings settings;
  private final MappedBatches batches;

  /** With a writer of this process, its active segments are visible too. */
  public WalBuffer(
      Wal wal, @Nullable WalWriter localWriter, FreshnessSettings settings, MemoryBudget memory) {
    this.settings = settings;
    this.wal = wal;
    this.localWriter = localWriter;
    this.batches = new MappedBatches(wal, memory.bufferCacheBytes());
  }

  /** Looks at the stages of a lane in the order in which segments pass through them. */
  Listing list(Lane lane) throws IOException {
    if (!settings.readsWal()) {
      return new Listing(lane, Optional.empty(), new TreeSet<>());
    }
    Optional<Segment> active =
        Optional.ofNullable(localWriter).flatMap(writer -> writer.activeSegment(lane));
    return new Listing(lane, active, wal.sealed(lane));
  }

  /** The segments that a lane had at one moment. */
  final class Listing {
    private final Lane lane;
    private final Optional<Segment> active;
    private final SortedSet<SegmentId> sealed;

    private Listing(Lane lane, Optional<Segment> active, SortedSet<SegmentId> sealed) {
      this.lane = lane;
      this.active = active;
      this.sealed = sealed;
    }

    /** The rows that a table, loaded after this listing, does not have yet. */
    SegmentRows notIn(TableState table, Consumer<String> warnings) throws IOException {
      Predicate<SegmentId> uncommitted = id -> id.number() > table.watermark(id.writer().value());
      List<Segment> segments = new ArrayList<>();
      for (SegmentId id : sealed.stream().filter(uncommitted).toList()) {
        try {
          wal.describe(lane, id).ifPresent(segments::add);
        } catch (UnreadableSegmentException e) {
          warnings.accept(
              "The rows of WAL segment %s are left out: it is unreadable.".formatted(id));
        }
      }
      active
          .filter(segment -> uncommitted.test(segment.id()) && !sealed.contains(segment.id()))
          .ifPresent(segments::add);
      return new SegmentRows(table, segments, batches);
    }
  }
}
