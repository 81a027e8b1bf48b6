package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.Frames;
import org.siglake.testing.Seeds;
import org.siglake.wal.Lane;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.cleanup.WalCleaner;
import org.siglake.wal.dedup.DeduplicatingWriter;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.springframework.util.unit.DataSize;

/** Rows with ids that are sent again and again, to several processes that come and go. */
class RepeatsTest extends PipelineFixture {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void eachRowIsThereOnceAtEveryMoment(long run) throws IOException {
    Random random = Seeds.random(run);
    List<Pipeline> servers = new ArrayList<>(List.of(rival(), rival(), rival()));
    Set<Integer> sent = new TreeSet<>();
    for (int step = 0; step < 80; step++) {
      Pipeline server = servers.get(random.nextInt(servers.size()));
      switch (random.nextInt(10)) {
        case 0, 1 -> assertThat(server.compactor(DataSize.ofBytes(1500)).drainAll()).isTrue();
        case 2 -> release(server);
        case 3 -> {
          server.writer.close();
          server.close();
          servers.set(servers.indexOf(server), rival());
        }
        default -> {
          List<Integer> rows = random.ints(random.nextInt(1, 5), 0, step + 3).boxed().toList();
          send(server, rows);
          sent.addAll(rows);
        }
      }
      Pipeline reader = servers.get(random.nextInt(servers.size()));
      assertThat(reader.visible()).as("at step %d", step).containsExactlyInAnyOrderElementsOf(sent);
    }
    for (Pipeline server : servers) {
      server.writer.close();
      server.close();
    }
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactlyInAnyOrderElementsOf(sent);
  }

  @Test
  void ofTwoRacingDrainsThatEachHoldACopyOnlyOneCommitsIt() throws IOException {
    try (Pipeline other = rival()) {
      send(pipeline, List.of(1, 2));
      Path first = pipeline.segments("sealed").get(0);
      send(other, List.of(2, 3));
      Path hidden = Files.move(first, directory.resolve("hidden"));
      pipeline.database.beforeUpdate(
          () -> {
            pipeline.database.beforeUpdate(() -> {});
            Path taken = pipeline.segments("processing").get(0);
            Path aside = Files.move(taken, directory.resolve("aside"));
            Files.move(hidden, first);
            assertThat(other.compactor().drainAll()).isTrue();
            Files.move(aside, taken);
          });

      assertThat(pipeline.compactor().drainAll()).isTrue();
      assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2, 3);
    }
  }

  @Test
  void rowThatAFailedSyncWithdrewIsNoRepeat() throws IOException {
    disk.inject(
        (operation, path) -> {
          if (operation.equals("sync") && path.toString().endsWith(".wal")) {
            disk.heal();
            throw new IOException("Input/output error");
          }
        });
    assertThatThrownBy(() -> send(pipeline, List.of(1))).hasMessageContaining("Input/output");

    send(pipeline, List.of(1, 2));
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void rowThatDamageDestroyedCanBeSentAgain() throws IOException {
    send(pipeline, List.of(1));
    send(pipeline, List.of(2));
    Path segment = pipeline.segments("sealed").get(0);
    Damage.flipBit(segment, Files.size(segment) - 20, 0);
    assertThat(pipeline.compactor().drainAll()).isTrue();
    release(pipeline);

    send(pipeline, List.of(1, 2, 3));
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void busyLaneThatRunsOutOfMemoryForgetsItsOldestKeysAndNoneOfAQuietLane() throws IOException {
    Lane quiet = new Lane(TenantId.DEFAULT, new IndexId("quiet"));
    assertThat(append(quiet, 0, 10)).isEqualTo(10);
    int rows = 300_000;
    for (int first = 0; first < rows; first += 10_000) {
      append(Pipeline.LANE, first, 10_000);
    }

    assertThat(pipeline.metrics.counter("siglake.dedup.forgotten.early.keys").count()).isPositive();
    assertThat(append(Pipeline.LANE, rows - 150_000, 1000)).isZero();
    assertThat(append(quiet, 0, 10)).isZero();
    assertThat(append(Pipeline.LANE, 0, 10)).isEqualTo(10);
  }

  private int append(Lane lane, int first, int count) throws IOException {
    List<String> rows = IntStream.range(first, first + count).mapToObj(Pipeline::row).toList();
    return pipeline
        .beans
        .get(DeduplicatingWriter.class)
        .append(lane, Frames.withIds(rows), Urgency.BATCHED, fresh -> {})
        .rows();
  }

  private static void send(Pipeline server, List<Integer> rows) throws IOException {
    List<FramePayload> frames = Frames.withIds(rows.stream().map(Pipeline::row).toList());
    Optional<AppendReceipt> receipt =
        server
            .beans
            .get(DeduplicatingWriter.class)
            .append(Pipeline.LANE, frames, Urgency.BATCHED, fresh -> {})
            .receipt();
    if (receipt.isPresent()) {
      receipt.get().sync().await();
    }
  }

  private static void release(Pipeline server) throws IOException {
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(2));
    Duration hour = Duration.ofHours(1);
    new WalCleaner(
            server.wal,
            new SegmentHolds(server.wal, later),
            server.beans.get(DiskFloor.class),
            later,
            new WalCleaner.Ages(hour, hour, hour))
        .clean(Pipeline.LANE, server.tables::frontier);
  }
}
