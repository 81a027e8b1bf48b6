package org.siglake.wal;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Numbers the rows of segments of version 1, whose frames hold no numbers, by their writer, segment
 * and position. Thread-safe.
 *
 * <p>A writer goes by its rank among those that an empty file {@code sequences/_writers/WRITER}
 * names. Each is recorded with all older ones that are left, so its rank never changes, and every
 * process finds the same.
 */
final class LegacySegmentSequences {
  private static final Logger LOG = LoggerFactory.getLogger(LegacySegmentSequences.class);
  private static final String WRITERS = "_writers";

  /** No row takes fewer bytes of a frame. */
  private static final int ROW_BYTES = 12;

  private static final int ROW_BITS = 24;
  private static final int SEGMENT_BITS = 18;

  /** The numbers below the first rank are for data files. */
  private static final int FIRST_RANK = 4;

  private static final int RANKS =
      (int) (SequenceCounter.FIRST >> (ROW_BITS + SEGMENT_BITS)) - FIRST_RANK;

  private final Wal wal;
  private final Map<WriterId, Integer> ranks = new HashMap<>();

  LegacySegmentSequences(Wal wal) {
    this.wal = wal;
  }

  /** The number of the first row of the frame at a position. */
  synchronized long firstSeq(SegmentId segment, long position) throws IOException {
    Integer rank = ranks.get(segment.writer());
    if (rank == null) {
      rank = rank(segment.writer());
      ranks.put(segment.writer(), rank);
    }
    long writer = (long) (FIRST_RANK + rank % RANKS) << SEGMENT_BITS;
    return ((writer + segment.number() % (1 << SEGMENT_BITS)) << ROW_BITS) + position / ROW_BYTES;
  }

  private int rank(WriterId writer) throws IOException {
    NavigableSet<WriterId> writers = new TreeSet<>(wal.writersWithLockFiles());
    writers.add(writer);
    for (Lane lane : wal.lanes()) {
      for (SegmentStage stage : SegmentStage.UNCOMMITTED) {
        wal.list(lane, stage).forEach(id -> writers.add(id.writer()));
      }
    }
    // After the segments, since a writer is recorded before any of its segments is committed.
    Path directory = wal.sequencesDirectory().resolve(WRITERS);
    List<WriterId> recorded = Wal.list(directory, WriterId::tryParse);
    if (!recorded.contains(writer)) {
      WriterId last = recorded.stream().max(Comparator.naturalOrder()).orElse(null);
      writers.removeIf(other -> last != null && other.compareTo(last) < 0 && !other.equals(writer));
      record(writers.headSet(writer, true), directory);
      recorded = List.copyOf(Sets.union(Set.copyOf(recorded), writers));
    }
    return (int) recorded.stream().filter(other -> other.compareTo(writer) < 0).count();
  }

  /** The oldest first, so that whoever finds a writer finds those before it. */
  private void record(Set<WriterId> writers, Path directory) {
    try {
      wal.disk().ensureDirectories(wal.sequencesDirectory(), WRITERS);
      for (WriterId writer : writers) {
        wal.disk().write(directory.resolve(writer.value()), 0);
      }
      wal.disk().syncDirectory(directory);
    } catch (IOException e) {
      // A query server may be unable to write. The drain will come to the same ranks.
      LOG.debug("Cannot record the writers of older segments", e);
    }
  }
}
