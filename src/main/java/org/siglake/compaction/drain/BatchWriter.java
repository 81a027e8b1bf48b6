package org.siglake.compaction.drain;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.MappedRows.Misfits;
import org.siglake.table.MappedAlready;
import org.siglake.table.TableState;
import org.siglake.table.WalRows;
import org.siglake.table.commit.TableWriter;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentReader;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;

/**
 * Maps the segments of one batch and writes their files, within a memory limit. Not thread-safe.
 */
final class BatchWriter implements AutoCloseable {
  private final Wal wal;
  private final TableState table;
  private final MappingSettings mapping;
  private final Optional<MappedAlready> queried;
  private final DataFileWriter rows;
  private final Supplier<DataFileWriter> newRejected;
  private final Limits limits;
  private final Set<Long> days = new HashSet<>();

  // Without a hard limit: one outsized document must not be able to stop its lane for ever.
  private final BufferAllocator allocator = ArrowBatches.newTightAllocator();
  private WalRows source;
  private @Nullable DataFileWriter rejected;
  private Misfits misfits = Misfits.NONE;

  /** The table of rejects is asked for only if there is one, so that its faults stop no others. */
  BatchWriter(
      Wal wal,
      TableWriter tableWriter,
      TableState table,
      Supplier<TableState> rejectedTable,
      MappingSettings mapping,
      Optional<MappedAlready> queried,
      Limits limits) {
    this.queried = queried;
    this.wal = wal;
    this.table = table;
    this.mapping = mapping;
    this.source = new WalRows(table, mapping);
    this.rows = tableWriter.newDataFileWriter(table);
    this.newRejected = () -> tableWriter.newDataFileWriter(rejectedTable.get());
    this.limits = limits;
  }

  /**
   * What one batch may take.
   *
   * @param memoryBytes at which the rows at hand are written out
   * @param days that its rows may span, each of which takes a file
   */
  record Limits(long memoryBytes, int days) {
    Limits sharedBy(int writers) {
      return new Limits(memoryBytes / writers, days);
    }
  }

  /** The batch spans more days than it may. */
  static final class TooManyDays extends RuntimeException {}

  /** The durable files of a batch. */
  record Written(List<DataFile> files, List<DataFile> rejectedFiles, Misfits misfits) {
    static final Written NOTHING = new Written(List.of(), List.of(), Misfits.NONE);

    Written plus(Written other) {
      return new Written(
          Stream.concat(files.stream(), other.files.stream()).toList(),
          Stream.concat(rejectedFiles.stream(), other.rejectedFiles.stream()).toList(),
          misfits.plus(other.misfits));
    }
  }

  /** A segment is damaged, or of an unknown version. */
  static final class SegmentFault extends IOException {

    final transient Segment segment;

    SegmentFault(Segment segment, UnreadableSegmentException cause) {
      super(cause.getMessage(), cause);
      this.segment = segment;
    }
  }

  Written write(List<Segment> segments) throws IOException {
    for (Segment segment : segments) {
      wal.markProcessing(segment.lane(), segment.id());
      try {
        add(segment);
      } catch (UnreadableSegmentException e) {
        throw new SegmentFault(segment, e);
      }
    }
    return flush();
  }

  private void add(Segment segment) throws IOException {
    try (SegmentReader reader = wal.open(segment)) {
      while (reader.position() < segment.end()) {
        MappedRows mapped = next(segment, reader);
        rows.add(mapped.columns());
        countDays(mapped.columns());
        if (!mapped.rejections().isEmpty()) {
          rejected = requireNonNullElseGet(rejected, newRejected);
          rejected.add(MappedRows.rejectedRows(table.id(), mapped.rejections(), allocator));
        }
        misfits = misfits.plus(mapped.misfits());
        if (allocator.getAllocatedMemory() >= limits.memoryBytes()) {
          flush();
        }
      }
    }
  }

  private MappedRows next(Segment segment, SegmentReader reader) throws IOException {
    Optional<MappedAlready.Batch> known =
        queried.flatMap(batches -> batches.find(table, segment, reader.position(), allocator));
    known.ifPresent(batch -> reader.seek(batch.end()));
    return known.isPresent() ? known.get().rows() : source.next(reader, segment.end(), allocator);
  }

  private void countDays(VectorSchemaRoot batch) {
    TimeStampVector times = (TimeStampVector) batch.getVector(table.timeColumn().name());
    long previous = Long.MIN_VALUE;
    for (int row = 0; row < batch.getRowCount(); row++) {
      long day = Math.floorDiv(times.get(row), TimeUnit.DAYS.toMicros(1));
      if (day != previous && days.add(day) && days.size() > limits.days()) {
        throw new TooManyDays();
      }
      previous = day;
    }
  }

  private Written flush() throws IOException {
    // The mapper's buffers have grown with the largest document, and the writer needs their room.
    source = new WalRows(table, mapping);
    return new Written(rows.flush(), rejected == null ? List.of() : rejected.flush(), misfits);
  }

  /** Deletes the files. Call it only when no commit can have taken them. */
  void discard() {
    rows.discard();
    if (rejected != null) {
      rejected.discard();
    }
  }

  @Override
  public void close() {
    rows.close();
    if (rejected != null) {
      rejected.close();
    }
    allocator.close();
  }
}
