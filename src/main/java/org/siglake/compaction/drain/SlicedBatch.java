package org.siglake.compaction.drain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    List<FutureTask<BatchWriter.Written>> tasks = new ArrayList<>();
    for (int i = 0; i < slices.size(); i++) {
      BatchWriter writer = writers.get(i);
      List<Segment> slice = slices.get(i);
      tasks.add(new FutureTask<>(() -> writer.write(slice)));
    }
    tasks.stream().skip(1).forEach(task -> new Thread(task, "compactor-slice").start());
    tasks.get(0).run();
    BatchWriter.Written all = BatchWriter.Written.NOTHING;
    Throwable failure = null;
    for (FutureTask<BatchWriter.Written> task : tasks) {
      try {
        all = all.plus(requireNonNull(Uninterruptibles.getUninterruptibly(task)));
      } catch (ExecutionException e) {
        failure = e.getCause();
      }
    }
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw (IOException) failure;
    }
    return all;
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
