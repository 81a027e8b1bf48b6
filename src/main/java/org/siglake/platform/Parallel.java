package org.siglake.platform;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.io.function.IOSupplier;
import org.slf4j.LoggerFactory;

/** Shares work between the calling thread and some others. */
public final class Parallel {
  private Parallel() {}

  /**
   * The results of some tasks, in their order. This thread runs all that no helper has begun.
   * Whether it returns or throws, no task is at work any longer.
   *
   * @param threads the most that are at work at once, this one included
   */
  public static <T> List<T> run(List<IOSupplier<T>> work, int threads, Executor helpers)
      throws IOException {
    List<FutureTask<T>> tasks = work.stream().map(one -> new FutureTask<T>(one::get)).toList();
    // A task runs once, however many threads call it.
    Runnable worker = () -> tasks.forEach(FutureTask::run);
    try {
      for (int helper = 1; helper < Math.min(threads, tasks.size()); helper++) {
        helpers.execute(worker);
      }
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      LoggerFactory.getLogger(Parallel.class).debug("Going on without a helper", noThread);
    }
    worker.run();
    List<T> results = new ArrayList<>();
    Throwable failure = null;
    for (FutureTask<T> task : tasks) {
      try {
        results.add(requireNonNull(Uninterruptibles.getUninterruptibly(task)));
      } catch (ExecutionException e) {
        failure = failure == null ? e.getCause() : failure;
      }
    }
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw (IOException) failure;
    }
    return results;
  }
}
