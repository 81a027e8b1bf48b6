package org.siglake.wal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.storage.LocalDisk;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Seeds;

class SequenceCounterTest {
  private static final Instant NOW = Instant.parse("2026-10-01T12:00:00Z");

  @TempDir Path directory;

  @Test
  void numbersRiseAcrossServersAndRestartsWhateverTheirClocksSay() throws IOException {
    Random random = Seeds.random();
    SequenceCounter[] servers = {
      counter(NOW), counter(NOW.minusSeconds(3600)), counter(Instant.EPOCH)
    };
    long end = 0;
    for (int request = 0; request < 500; request++) {
      int server = random.nextInt(servers.length);
      if (random.nextInt(20) == 0) {
        servers[server] = counter(NOW.minusSeconds(request));
      }
      int rows = 1 + random.nextInt(3000);
      long first = servers[server].take(rows);
      assertThat(first).isGreaterThanOrEqualTo(end);
      end = first + rows;
    }
    assertThat(end).isLessThan(1L << 53);
  }

  @Test
  void oneServerLeavesNoGaps() throws IOException {
    SequenceCounter counter = counter(NOW);
    long first = counter.take(1000);
    for (int request = 1; request < 50; request++) {
      assertThat(counter.take(1000)).isEqualTo(first + 1000L * request);
    }
  }

  @Test
  void serversThatRaceNeverShareANumber() {
    List<Long> taken =
        IntStream.range(0, 4)
            .mapToObj(
                server ->
                    CompletableFuture.supplyAsync(this::takeMany, task -> new Thread(task).start()))
            .toList()
            .stream()
            .flatMap(server -> server.join().stream())
            .toList();
    assertThat(taken).hasSize(2000).doesNotHaveDuplicates();
  }

  @Test
  void startsPastWhatAPowerCutHasUndone() throws IOException {
    SequenceCounter counter = counter(NOW);
    counter.take(1);
    Path synced = file();
    long last = counter.take(100_000) + 100_000;
    Files.move(file(), synced);
    assertThat(counter(Instant.EPOCH).take(1)).isGreaterThan(last);
  }

  @Test
  void startsPastTheRowsOfALostWal() throws IOException {
    long last = counter(NOW).take(1000) + 1000;
    Files.delete(file());
    assertThat(counter(NOW.plusSeconds(1)).take(1)).isGreaterThan(last);
  }

  private List<Long> takeMany() {
    SequenceCounter counter = counter(NOW);
    List<Long> taken = new ArrayList<>();
    try {
      while (taken.size() < 500) {
        taken.add(counter.take(1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return taken;
  }

  private Path file() throws IOException {
    try (Stream<Path> files = Files.list(directory.resolve("sequences/default"))) {
      return files.findAny().orElseThrow();
    }
  }

  private SequenceCounter counter(Instant now) {
    return new SequenceCounter(
        new Wal(new LocalDisk(), directory), TenantId.DEFAULT, Clock.fixed(now, ZoneOffset.UTC));
  }
}
