package org.siglake.compaction.drain;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.math.IntMath;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.siglake.platform.Parallel;
import org.siglake.wal.Segment;

/**
 * Writes the files of one commit, each slice of its segments on a thread of its own. For use by one
 * thread.
 */
final class SlicedBatch implements AutoCloseable {
  private final List<List<Segment>> slices;
  private final List<BatchWriter> writers;

  SlicedBatch(List<Segment> segments, int slices, Supplier<BatchWriter> newWriter) {
    this.slices =
        Lists.partition(segments, IntMath.divide(segments.size(), slices, RoundingMode.CEILING));
    this.writers = Stream.generate(newWriter).limit(this.slices.size()).toList();
  }

  /** Whether it returns or throws, no thread is at work any longer. */
  BatchWriter.Written write() throws IOException {
    List<IOSupplier<BatchWriter.Written>> tasks =
        Streams.zip(
                writers.stream(),
                slices.stream(),
                (writer, slice) -> (IOSupplier<BatchWriter.Written>) () -> writer.write(slice))
            .toList();
    return Parallel.run(tasks, tasks.size(), task -> new Thread(task, "compactor-slice").start())
        .stream()
        .reduce(BatchWriter.Written.NOTHING, BatchWriter.Written::plus);
  }

  /** Deletes the files. Call it only when no commit can have taken them. */
  void discard() {
    writers.forEach(BatchWriter::discard);
  }

  @Override
  public void close() {
    writers.forEach(BatchWriter::close);
  }
}
