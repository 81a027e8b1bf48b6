package org.siglake.jar;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.siglake.testing.JarServer;

/** When a server is killed. Each is found from outside, so the server is the one that users run. */
enum Moment {
  START_UP,
  /** At the first change to a segment that the last process left active. */
  RECOVERY,
  /** At any time under load. */
  INGEST,
  DRAIN,
  MERGE,
  CLEAN_UP;

  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration GLANCE = Duration.ofMillis(10);

  /** More than a thread takes to find that it has nothing to do. */
  private static final long IDLE_MILLIS = 20;

  boolean isUnderLoad() {
    return this != START_UP && this != RECOVERY;
  }

  /**
   * Waits for this moment in the life of a server that has just been started or, if it is one under
   * load, has just become ready. Each span covers the first piece of its work: on two cores, a
   * start takes about 1,400 ms, and the first commit, merge and expiry end within 170, 250 and 100.
   * A life may not reach a much later mark.
   *
   * @param share from 0 to 1, how far into the moment to go: of a span of milliseconds, which for
   *     work are those of its thread's processor time
   * @return false if the moment did not come
   */
  boolean await(JarServer.Starting server, Path wal, double share) throws IOException {
    return switch (this) {
      case START_UP -> awaitWork(server, "java", 1500 * share);
      case RECOVERY -> awaitRecovery(server, wal);
      case INGEST -> awaitTime((long) (2000 * share));
      case DRAIN -> awaitWork(server, "compactor", 500 * share);
      case MERGE -> awaitWork(server, "merger", 400 * share);
      case CLEAN_UP -> awaitWork(server, "cleanup", 200 * share);
    };
  }

  private static boolean awaitTime(long millis) {
    Instant end = Instant.now().plusMillis(millis);
    return within(PATIENCE, () -> Instant.now().isAfter(end));
  }

  /** A thread whose processor time passes a mark is at work just then, however busy the machine. */
  private boolean awaitWork(JarServer.Starting server, String thread, double millis) {
    List<Path> threads = new ArrayList<>();
    Callable<Boolean> hasPassedTheMark =
        () -> {
          // The launcher's first thread has the same name as the one that runs main.
          if (threads.size() < (this == START_UP ? 2 : 1)) {
            threads.clear();
            threads.addAll(ProcessorTime.threadsNamed(server.process(), thread));
          }
          return ProcessorTime.of(threads).toMillis() > IDLE_MILLIS + millis;
        };
    return within(PATIENCE, () -> hasPassedTheMark.call() || hasMissed(server))
        && !hasMissed(server);
  }

  private boolean hasMissed(JarServer.Starting server) {
    return !server.process().isAlive() || (!isUnderLoad() && server.isReady());
  }

  private boolean awaitRecovery(JarServer.Starting server, Path wal) throws IOException {
    try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
      for (String table : Traffic.TABLES) {
        Path active = wal.resolve("lanes/default").resolve(table).resolve("active");
        if (Files.isDirectory(active)) {
          active.register(watcher, StandardWatchEventKinds.ENTRY_MODIFY);
        }
      }
      Instant end = Instant.now().plus(PATIENCE.multipliedBy(10));
      while (!hasMissed(server) && Instant.now().isBefore(end)) {
        if (watcher.poll(100, TimeUnit.MILLISECONDS) != null) {
          return true;
        }
      }
      return false;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean within(Duration time, Callable<Boolean> condition) {
    try {
      Awaitility.await().pollInSameThread().pollInterval(GLANCE).atMost(time).until(condition);
      return true;
    } catch (ConditionTimeoutException e) {
      return false;
    }
  }
}
