package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.merge.Merger;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.Footprint;
import tools.jackson.databind.JsonNode;

class ManyFilesTest extends UpkeepFixture {
  @BeforeEach
  void create() {
    createIndex();
  }

  @Test
  void requestThatSpansAThousandDaysNeedsAboutWhatOneOfTenDoes() throws IOException {
    Footprint storingTen = Footprint.during(ProcessHandle.current().pid(), () -> store(10));
    Footprint readingTen = Footprint.during(ProcessHandle.current().pid(), () -> read(10));

    Footprint.during(ProcessHandle.current().pid(), () -> store(1000)).assertIsAbout(storingTen);
    Footprint.during(ProcessHandle.current().pid(), () -> read(1010))
        .assertIsAbout(readingTen.withEngineFiles());
  }

  @Test
  void countNeitherFallsNorRepeatsWhileRowsAreDrainedMergedAndCleanedUpAfter() throws IOException {
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger acknowledged = new AtomicInteger();
    CompletableFuture<Integer> reader =
        CompletableFuture.supplyAsync(
            () -> {
              int polls = 0;
              for (; !done.get(); polls++) {
                int least = acknowledged.get();
                JsonNode row =
                    server
                        .sql("SELECT count(*) AS a, count(DISTINCT n) AS b FROM " + index)
                        .get("rows")
                        .get(0);
                assertThat(row.get("a").asInt())
                    .isEqualTo(row.get("b").asInt())
                    .isGreaterThanOrEqualTo(least);
              }
              return polls;
            });
    try {
      for (int n = 1; n <= 20; n++) {
        server.bulk(index, List.of(row(n, Instant.EPOCH)));
        acknowledged.set(n);
        server.drain();
        server.bean(Merger.class).step(server.table(index), () -> {});
        server.bean(Cleanup.class).pass(tenant -> true);
      }
    } finally {
      done.set(true);
    }

    assertThat(reader.join()).isPositive();
    assertThat(server.bean(TableFiles.class).list(server.table(index))).hasSizeLessThan(8);
    assertThat(metadata().snapshots()).hasSizeLessThanOrEqualTo(MAX_SNAPSHOTS + 1);
  }

  private void store(int days) throws IOException {
    server.commit(
        index,
        IntStream.range(0, days)
            .mapToObj(n -> row(n, Instant.EPOCH.plus(Duration.ofDays(n))))
            .toArray(String[]::new));
  }

  private void read(int total) {
    assertThat(server.number("SELECT count(*) FROM " + index + " WHERE n % 1 = 0"))
        .isEqualTo(total);
  }
}
