package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.FileTree;
import org.siglake.testing.JarServer;
import org.siglake.testing.Seeds;

/**
 * Stops the real server in the ways that machines do. {@code .ci/crashes} runs it with more kills.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it finds its moments in /proc")
class CrashIT {
  private static final int KILLS = Integer.getInteger("crash.kills", 6);
  private static final int MOST_FURTHER_KILLS = 20;
  private static final int KILLS_PER_REPORT = 20;

  /** Holds the data and the servers' logs. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void everyAcknowledgedRowIsThereOnceWheneverTheServerIsKilled() throws IOException {
    Random random = Seeds.random();
    CrashLoop loop = new CrashLoop(directory);
    loop.firstLife();
    List<Moment> moments = moments(random);
    for (int kill = 1; kill <= KILLS; kill++) {
      loop.killAt(moments.get(kill - 1), random.nextDouble());
      assertThat(loop.faults).as("by kill %d, in %s", kill, directory).isEmpty();
      if (kill % KILLS_PER_REPORT == 0 && kill < KILLS) {
        System.out.printf("%s%n%n", loop);
      }
    }
    // On a quick machine, every kill so far may have fallen between two requests.
    for (int more = 0;
        more < MOST_FURTHER_KILLS && loop.traffic.unacknowledged.get() == 0;
        more++) {
      loop.killAt(Moment.INGEST, random.nextDouble());
      assertThat(loop.faults).isEmpty();
    }

    Ledger.Comparison rows = loop.compareTables();
    System.out.printf(
        "Seed %d: %s%n%d rows stored, %d lost, %d repeated%n",
        Seeds.seed(), loop, rows.stored(), rows.lost(), rows.repeated());
    assertThat(rows).matches(Ledger.Comparison::isExact, "each row once");
    assertThat(rows.stored()).isEqualTo(loop.traffic.ledger.acknowledgedRows());
    assertThat(loop.traffic.resent).hasPositiveValue();
  }

  @Test
  @Tag("services")
  void killedServerLeavesNoNativeLibraryAndClearsAwayAHalfUnpackedOne() throws IOException {
    Path temporary = Files.createDirectories(directory.resolve("tmp"));
    Path half = Files.createFile(temporary.resolve("libduckdb_java1.so"));
    Files.setLastModifiedTime(half, FileTime.from(Instant.now().minusSeconds(120)));
    try (JarServer server = JarServer.launch(directory, "serve")) {
      server.bulkCommitted("events", List.of("{}"));
      assertThat(server.number("SELECT count(DISTINCT timestamp) FROM events")).isOne();
      server.kill();
    }
    assertThat(FileTree.files(temporary, "")).allMatch(file -> file.toString().endsWith(".log"));
  }

  @Test
  @Tag("services")
  void anotherProcessLeavesAnActiveSegmentAloneAndSigtermSealsIt() throws IOException {
    Path lane = directory.resolve("data/wal/lanes/default/events");
    try (JarServer server =
        JarServer.launch(directory, "ingest-server", "--wal-max-age-secs=3600")) {
      server.bulk("events", List.of("{}"));
      assertThat(JarServer.run(directory, "compactor", "--once"))
          .isEqualTo(new JarServer.Run(0, ""));
      assertThat(lane.resolve("active")).isNotEmptyDirectory();

      server.terminate();
      assertThat(lane.resolve("active")).isEmptyDirectory();
      assertThat(lane.resolve("sealed")).isNotEmptyDirectory();
      assertThat(server.output()).doesNotContain("WARN", "ERROR");
    }
  }

  /** Rounds of every moment, in random order, but recovery after a kill that leaves it work. */
  private static List<Moment> moments(Random random) {
    List<Moment> moments = new ArrayList<>();
    while (moments.size() < KILLS) {
      List<Moment> round = new ArrayList<>(EnumSet.complementOf(EnumSet.of(Moment.RECOVERY)));
      Collections.shuffle(round, random);
      round.add(round.indexOf(Moment.MERGE) + 1, Moment.RECOVERY);
      moments.addAll(round);
    }
    return moments;
  }
}
