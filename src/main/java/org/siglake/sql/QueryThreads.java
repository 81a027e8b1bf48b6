package org.siglake.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.memory.OutOfMemoryException;
import org.siglake.platform.Background;
import org.siglake.platform.Niceness;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.execution.LazySession;
import org.siglake.sql.tree.SqlErrors;
import org.springframework.util.unit.DataSize;

/**
 * Gives each query a thread and, if it needs one, a session of the embedded engine. Interrupts
 * those that must stop. Thread-safe.
 */
final class QueryThreads implements AutoCloseable {
  /** Calcite and DuckDB both recurse on the tree, and a native overflow would end the process. */
  private static final long STACK_BYTES = DataSize.ofMegabytes(32).toBytes();

  private static final long LARGE_SCAN_ROWS = 100_000;
  private static final Duration WATCH = Duration.ofMillis(100);
  private static final Duration MEMORY_WATCH = Duration.ofMillis(10);

  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  private static final ThreadLocal<Boolean> PATIENT = ThreadLocal.withInitial(() -> false);

  private final ExecutorService threads = Executors.newCachedThreadPool(QueryThreads::newThread);
  private final ExecutorService patientThreads =
      Executors.newCachedThreadPool(
          work ->
              newThread(
                  () -> {
                    Niceness.lowerThisThread();
                    PATIENT.set(true);
                    work.run();
                  }));
  private final Map<LazySession, QueryHandle> running = new ConcurrentHashMap<>();
  private final Background watchdog = new Background("sql-watchdog");
  private final CompletableFuture<EmbeddedEngine> database;

  /** Returns at once. The engine opens in the background, and the first session waits for it. */
  QueryThreads(Supplier<EmbeddedEngine> opener) {
    this.database = CompletableFuture.supplyAsync(opener, threads);
    watchdog.every(WATCH, this::interruptStopped);
  }

  /** The session is closed by the time that the future completes. */
  <T> CompletableFuture<T> start(QueryHandle handle, Function<LazySession, T> work) {
    return CompletableFuture.supplyAsync(() -> run(handle, work), threads);
  }

  /**
   * Goes on with a query, at a lower priority if it has many rows to read. So a large scan uses
   * every idle core, but holds up neither the drain nor small queries.
   */
  <T> T scan(long rows, Supplier<T> work) {
    if (rows < LARGE_SCAN_ROWS) {
      return work.get();
    }

    try {
      return CompletableFuture.supplyAsync(work, patientThreads).join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  /** Runs a part of a query on another thread. The query must wait for its end. */
  void help(Runnable part) {
    // A new thread takes the priority of the one that starts it.
    (PATIENT.get() ? patientThreads : threads).execute(part);
  }

  // If the engine does not start, there is nothing to watch, and a session says why.
  @SuppressWarnings("FutureReturnValueIgnored")
  private <T> T run(QueryHandle handle, Function<LazySession, T> work) {
    try (LazySession session = new LazySession(() -> database.join().session(handle::check))) {
      running.put(session, handle);
      database.thenAccept(engine -> watchMemory(session, engine.memoryWatch()));
      try {
        return work.apply(session);
      } finally {
        running.remove(session);
      }
    } catch (StackOverflowError e) {
      throw SqlErrors.tooComplex();
    } catch (OutOfMemoryError | OutOfMemoryException e) {
      throw EmbeddedEngine.outOfMemory(e);
    }
  }

  /** Stops a query under which the process grows to its limit, by what DuckDB does not count. */
  private void watchMemory(LazySession session, BooleanSupplier hasOutgrown) {
    watchdog.after(
        MEMORY_WATCH,
        () -> {
          QueryHandle handle = running.get(session);
          if (handle == null) {
            return;
          }
          if (hasOutgrown.getAsBoolean()) {
            handle.stopForMemory();
            session.interrupt();
          } else {
            watchMemory(session, hasOutgrown);
          }
        });
  }

  /** Again and again, since a statement that starts after an interrupt does not see it. */
  private void interruptStopped() {
    running.forEach(
        (session, handle) -> {
          if (handle.mustStop()) {
            session.interrupt();
          }
        });
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "sql", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    running.values().forEach(handle -> handle.cancel("The server is stopping."));
    boolean idle = MoreExecutors.shutdownAndAwaitTermination(threads, CLOSE_TIMEOUT);
    patientThreads.shutdown();
    watchdog.close();
    if (idle && !database.isCompletedExceptionally()) {
      database.join().close();
    }
  }
}
