package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.siglake.testing.JarServer;

/**
 * Starts {@code serve} on one data directory again and again, and kills it under {@link Traffic}.
 */
final class CrashLoop {
  private static final Duration WRITE_PAUSE = Duration.ofMillis(150);

  /** Merging gives way to a busy drain, and would fall further behind with each life. */
  private static final Duration WRITE_PAUSE_FOR_MERGES = Duration.ofMillis(600);

  /** A merge that is cut short begins again with more files, and may outgrow every life. */
  private static final int MOST_KILLS_WITHOUT_A_MERGE = 12;

  private static final Duration SCRAPE_PAUSE = Duration.ofMillis(500);

  /** So that a life of seconds has commits, merges and clean-up, and leaves an active segment. */
  private static final List<String> SERVE =
      List.of(
          "serve",
          "--wal-max-events=300",
          "--commit-max-bytes=1KiB",
          "--merge-quiet-secs=0",
          "--max-snapshots=4",
          "--cleanup-grace-secs=20",
          "--query-timeout-secs=19",
          "--batch-timeout-secs=19");

  /** For the cheapest start. */
  private static final List<String> JVM_FLAGS =
      List.of(
          "-Xmx1g",
          "-Xmn128m",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-Xlog:disable",
          "-Dsiglake.tuned=true");

  final Traffic traffic = new Traffic();
  final Upkeep upkeep = new Upkeep();
  final List<String> faults = new ArrayList<>();

  private final Path directory;
  private final Map<Moment, Integer> hits = new EnumMap<>(Moment.class);
  private int kills;
  private long merges;
  private int killsAtLastMerge;
  private Duration processorTime = Duration.ZERO;

  CrashLoop(Path directory) {
    this.directory = directory;
  }

  /** Goes through every kind of work once and stops in good order, which archives its classes. */
  void firstLife() throws IOException {
    try (JarServer server = begin().awaitReady()) {
      Traffic.createIndexes(server);
      Clients clients = load(server, WRITE_PAUSE);
      try (clients) {
        await()
            .atMost(Duration.ofMinutes(5))
            .until(
                () ->
                    !clients.faults.isEmpty()
                        || (traffic.answered.get() > 0
                            && upkeep.total(Upkeep.MERGES) > 0
                            && upkeep.total(Upkeep.SNAPSHOTS) > 0));
      }
      faults.addAll(clients.faults);
      server.terminate();
    }
  }

  /** See {@link Moment#await} for the share. If the moment does not come, it kills all the same. */
  void killAt(Moment moment, double share) throws IOException {
    JarServer.Starting server = begin();
    Process process = server.process();
    Duration before = ProcessorTime.ofThisRun();
    Clients clients = new Clients();
    try {
      if (moment.isUnderLoad()) {
        clients =
            load(
                server.awaitReady(), moment == Moment.MERGE ? WRITE_PAUSE_FOR_MERGES : WRITE_PAUSE);
      }
      if (moment == Moment.MERGE) {
        letMergingCatchUp();
      }
      boolean hit = moment.await(server, directory.resolve("data/wal"), share);

      assertThat(process.isAlive()).as("alive until it is killed: see %s", server.log()).isTrue();
      kills++;
      hits.merge(moment, hit ? 1 : 0, Integer::sum);
    } finally {
      process.destroyForcibly().onExit().join();
      clients.close();
    }
    processorTime = processorTime.plus(ProcessorTime.ofThisRun().minus(before));
    faults.addAll(clients.faults);
    Files.readAllLines(server.log()).stream()
        .filter(line -> line.contains("Z ERROR "))
        .forEach(faults::add);
  }

  /**
   * Sends what is unanswered, commits what one more kill leaves, and compares the tables alone with
   * the ledger.
   */
  Ledger.Comparison compareTables() throws IOException {
    try (JarServer server = begin().awaitReady()) {
      traffic.finish(server);
    }
    JarServer.Starting compactor =
        JarServer.begin(directory, program(), List.of("compactor", "--once"));
    assertThat(compactor.process().onExit().join().exitValue())
        .as("see %s", compactor.log())
        .isZero();
    List<String> reader =
        List.of("query-server", "--query-wal-buffer=false", "--query-timeout-secs=120");
    try (JarServer server = JarServer.begin(directory, program(), reader).awaitReady()) {
      return traffic.ledger.compare(server);
    }
  }

  @Override
  public String toString() {
    return "%d kills, in %d s of processor time; at the moment aimed for: %s%n%d rows acknowledged, %d attempts not, %d requests sent again; %d answers checked, %d queries refused%nSeen: %s"
        .formatted(
            kills,
            processorTime.toSeconds(),
            hits,
            traffic.ledger.acknowledgedRows(),
            traffic.unacknowledged.get(),
            traffic.resent.get(),
            traffic.answered.get(),
            traffic.refusals.size(),
            upkeep);
  }

  /** Or later kills would meet only the start of one merge, and never a merge's commit. */
  private void letMergingCatchUp() {
    if (kills - killsAtLastMerge > MOST_KILLS_WITHOUT_A_MERGE) {
      await("a merge to finish")
          .atMost(Duration.ofMinutes(2))
          .until(() -> upkeep.total(Upkeep.MERGES) > merges);
    }
    if (upkeep.total(Upkeep.MERGES) > merges) {
      merges = upkeep.total(Upkeep.MERGES);
      killsAtLastMerge = kills;
    }
  }

  private JarServer.Starting begin() throws IOException {
    return JarServer.begin(directory, program(), SERVE);
  }

  private Clients load(JarServer server, Duration pause) {
    Clients clients = traffic.start(List.of(server, server), List.of(server, server), pause);
    clients.every(SCRAPE_PAUSE, () -> upkeep.read(server));
    return clients;
  }

  /** What to give {@code java}. The first process that exits in good order archives its classes. */
  private List<String> program() {
    Path archive = directory.resolve("classes.jsa");
    List<String> words = new ArrayList<>(JVM_FLAGS);
    words.add(
        (Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=") + archive);
    words.addAll(
        List.of("-jar", Path.of("target/lib/siglake-plain.jar").toAbsolutePath().toString()));
    return words;
  }
}
