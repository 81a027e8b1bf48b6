package org.siglake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.LocalDisk;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Frames;
import org.siglake.testing.SteppingClock;
import org.siglake.testing.TestSettings;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

/**
 * The rows here come from another writer, and leave by another drain: only the WAL tells of them.
 */
class BacklogsTest {
  private final SteppingClock clock = new SteppingClock();
  private Wal wal;
  private WalWriter other;
  private Backlogs backlogs;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    wal = new Wal(new LocalDisk(), directory);
    DataSize size = DataSize.ofBytes(10_000);
    other = WalWriter.open(wal, TestSettings.wal(directory, 1, size, Duration.ZERO), clock);
    backlogs =
        new Backlogs(
            wal,
            new DiskFloor(directory, null, size),
            TestSettings.of(
                IngestSettings.class,
                "max-backlog-bytes=20000",
                "max-lane-backlog-bytes=10000",
                "max-open-lanes=3"),
            new MemoryBudget(MemoryBudget.MINIMUM),
            clock);
  }

  @AfterEach
  void close() throws IOException {
    other.close();
  }

  private static Lane lane(String tenant, String index) {
    return new Lane(new TenantId(tenant), new IndexId(index));
  }

  private AppendReceipt fill(Lane lane) throws IOException {
    AppendReceipt receipt =
        other.append(
            lane, Frames.of(List.of("{\"x\":\"" + "x".repeat(10_000) + "\"}")), Urgency.BATCHED);
    receipt.sync().await();
    clock.advance(Duration.ofSeconds(10));
    return receipt;
  }

  private String refusal(Lane lane, long bytes) throws IOException {
    return refusal(lane.tenant(), Map.of(lane.index(), bytes));
  }

  private String refusal(TenantId tenant, Map<IndexId, Long> request) throws IOException {
    try {
      backlogs.admit(tenant, request);
      return "";
    } catch (SiglakeException e) {
      return e.getMessage();
    }
  }

  @Test
  void fullLanesShutOutOnlyThemselvesEvenPastTheTenantsBound() throws IOException {
    AppendReceipt first = fill(lane("a", "one"));
    fill(lane("a", "two"));

    assertThat(refusal(lane("a", "one"), 1)).contains("\"one\"", "--max-lane-backlog-bytes");
    assertThat(refusal(lane("A", "one"), 1)).isEmpty();
    assertThat(refusal(lane("a", "three"), 3000) + refusal(lane("a", "three"), 4000)).isEmpty();
    assertThat(refusal(lane("a", "three"), 1))
        .contains("20000 bytes (--max-backlog-bytes)", "\"three\" has its share");

    wal.markCommitted(first.lane(), first.segment());
    clock.advance(Duration.ofSeconds(1));
    assertThat(refusal(lane("a", "one"), 1)).isEmpty();
  }

  @Test
  void countsWhatItAdmitsBetweenMeasurementsAndNothingOfWhatItRefuses() throws IOException {
    assertThat(refusal(lane("a", "one"), 15_000)).isEmpty();
    Map<IndexId, Long> both = new LinkedHashMap<>();
    both.put(new IndexId("two"), 10_000L);
    both.put(new IndexId("one"), 1L);
    assertThat(refusal(new TenantId("a"), both)).contains("\"one\"", "--max-lane-backlog-bytes");
    assertThat(refusal(lane("a", "two"), 1) + refusal(lane("a", "three"), 1)).isEmpty();
    assertThat(refusal(lane("a", "four"), 1)).contains("3 indexes", "--max-open-lanes", "\"four\"");
    assertThat(refusal(lane("a", "two"), 1)).isEmpty();
  }

  @Test
  void holdsSendersToThePaceOfADrainOnlyWhileThatIsAtWork() throws IOException {
    Lane lane = lane("a", "one");
    List<FramePayload> mebibyte =
        Frames.of(
            Collections.nCopies(
                1024, "{\"x\":\"%s\"}".formatted(UUID.randomUUID().toString().repeat(28))));
    AppendReceipt first = other.append(lane, mebibyte, Urgency.BATCHED);
    AppendReceipt second =
        other.append(lane, Collections.nCopies(120, mebibyte.get(0)), Urgency.BATCHED);
    second.sync().await();
    assertThat(refusal(lane("a", "two"), 1)).isEmpty();
    assertThat(backlogs.isAhead(lane)).as("no drain").isFalse();

    wal.markProcessing(lane, first.segment());
    assertThat(backlogs.isAhead(lane)).isTrue();
    assertThat(backlogs.isAhead(lane("a", "two"))).isFalse();

    wal.markCommitted(lane, second.segment());
    await().until(() -> !backlogs.isAhead(lane));
  }

  @Test
  void tooManyOpenLanesShutOutNoIndexThatIsBeingDrained() throws IOException {
    AppendReceipt drained = fill(lane("a", "busy"));
    wal.markCommitted(drained.lane(), drained.segment());
    for (String index : List.of("one", "two", "three")) {
      assertThat(refusal(lane("a", index), 1)).isEmpty();
    }

    assertThat(refusal(lane("a", "busy"), 1) + refusal(lane("a", "events"), 1)).isEmpty();
  }
}
