package org.siglake.wal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.storage.LocalDisk;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.ForgetfulDisk;
import org.siglake.testing.SteppingClock;
import org.siglake.testing.TestSettings;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalRecovery;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

class WalTest {
  private static final Lane LANE = new Lane(TenantId.DEFAULT, IndexId.EVENTS);
  private static final Duration MAX_AGE = Duration.ofSeconds(5);

  @TempDir Path directory;
  private final SteppingClock clock = new SteppingClock();
  private ForgetfulDisk disk;
  private Wal wal;
  private WalWriter writer;

  @BeforeEach
  void open() throws IOException {
    disk = new ForgetfulDisk(directory.resolve("wal"));
    wal = new Wal(disk, directory.resolve("wal"));
    writer =
        WalWriter.open(
            wal, TestSettings.wal(directory, 10, DataSize.ofBytes(1000), MAX_AGE), clock);
  }

  @AfterEach
  void releaseLocks() throws IOException {
    disk.kill();
  }

  @Test
  void sealsAtTheRowLimit() throws IOException {
    send("a", 9);
    assertThat(sealed()).isEmpty();
    send("b", 1);
    send("c", 1);
    assertThat(sealed()).containsExactly("a b");
  }

  @Test
  void sealsAtTheByteLimit() throws IOException {
    send("a".repeat(1000), 1);
    assertThat(sealed()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void sealsAtTheAgeLimitWhicheverWayTheClockHasMoved(int direction) throws IOException {
    send("a", 1);
    clock.advance(MAX_AGE.minusMillis(1).multipliedBy(direction));
    writer.sealDue();
    assertThat(sealed()).isEmpty();
    clock.advance(Duration.ofMillis(direction));
    writer.sealDue();
    assertThat(sealed()).containsExactly("a");
  }

  @Test
  void sealsOnCloseAndTakesNoMore() throws IOException {
    send("a", 1);
    writer.close();
    assertThat(sealed()).containsExactly("a");
    assertThatThrownBy(() -> send("b", 1)).hasMessageContaining("shutting down");
  }

  @Test
  void oneSyncCoversEverythingThatWasWrittenDuringThePrevious() throws IOException {
    List<AppendReceipt> waiting = new ArrayList<>();
    AtomicInteger syncs = new AtomicInteger();
    disk.inject(
        (operation, path) -> {
          if (operation.equals("sync") && syncs.incrementAndGet() == 1) {
            CompletableFuture.runAsync(
                    () -> Stream.of("b", "c", "d").map(this::write).forEach(waiting::add))
                .join();
          }
        });
    send("a", 1);
    for (AppendReceipt receipt : waiting) {
      receipt.sync().await();
    }
    assertThat(syncs).hasValue(2);
    assertThat(afterPowerCut()).containsExactly("a b c d");
  }

  @Test
  void concurrentWritersLoseNothingAndLeaveNoGapInTheNumbers() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    List<Callable<String>> sends = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      String text = "row" + i;
      sends.add(() -> send(text, 1));
    }
    List<String> acknowledged = new ArrayList<>();
    for (Future<String> sent : threads.invokeAll(sends)) {
      acknowledged.add(sent.get());
    }
    threads.shutdown();

    assertThat(String.join(" ", afterPowerCut()).split(" "))
        .containsExactlyInAnyOrderElementsOf(acknowledged);
    assertThat(wal.sealedBacklog(LANE).sealed().last().number())
        .isEqualTo(wal.sealedBacklog(LANE).sealed().size());
  }

  @ParameterizedTest
  @CsvSource({"write, 0", "write, 1", "sync, 0", "sync, 1", "syncDirectory, 0"})
  void refusesWhileTheDiskFailsAndThenGoesOnWithoutTheRefusedRows(String failing, int rowsBefore)
      throws IOException {
    send("first", 10);
    if (rowsBefore > 0) {
      send("before", rowsBefore);
    }
    disk.inject(
        (operation, path) -> {
          if (operation.equals(failing)) {
            throw new IOException("No space left on device");
          }
        });
    assertThatThrownBy(() -> send("refused", 1)).hasMessage("No space left on device");
    assertThatThrownBy(() -> send("refused", 1)).hasMessage("No space left on device");
    disk.heal();
    send("after", 1);

    assertThat(afterPowerCut())
        .isEqualTo(
            rowsBefore > 0 ? List.of("first", "before", "after") : List.of("first", "after"));
    assertThat(wal.sealedBacklog(LANE).sealed().last().number())
        .isEqualTo(wal.sealedBacklog(LANE).sealed().size());
  }

  @Test
  void failedSyncIsNeverTriedAgainAndAcknowledged() throws IOException {
    AppendReceipt first = write("a");
    AppendReceipt second = write("b");
    disk.inject(
        (operation, path) -> {
          disk.heal();
          throw new IOException("Input/output error");
        });
    assertThatThrownBy(first.sync()::await).hasMessage("Input/output error");
    assertThatThrownBy(second.sync()::await).hasMessage("Input/output error");
    assertThat(writer.backlog(LANE).isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keepsAcknowledgedRowsWhereverTheLastFrameIsTorn(boolean zeroFilled) throws IOException {
    SegmentId id = write("acknowledged").segment();
    Path active = wal.path(LANE, SegmentStage.ACTIVE, id);
    int intact = (int) Files.size(active);
    write("unfinished");
    byte[] whole = Files.readAllBytes(active);
    disk.kill();

    for (int length = intact; length < whole.length; length++) {
      byte[] torn = Arrays.copyOf(whole, length);
      Files.write(active, zeroFilled ? Arrays.copyOf(torn, whole.length + 100) : torn);
      new WalRecovery(new Wal(new LocalDisk(), directory.resolve("wal")), clock).run();
      assertThat(sealed()).as("cut at %d", length).containsExactly("acknowledged");
      assertThat(wal.path(LANE, SegmentStage.SEALED, id)).hasSize(intact);
    }
  }

  @Test
  void noFlippedBitInADeadWritersLastFramePassesForATornWrite() throws IOException {
    SegmentId id = write("first").segment();
    Path active = wal.path(LANE, SegmentStage.ACTIVE, id);
    int intact = (int) Files.size(active);
    write("last");
    byte[] whole = Files.readAllBytes(active);
    disk.kill();

    for (int at = intact; at < whole.length; at++) {
      Files.deleteIfExists(wal.path(LANE, SegmentStage.SEALED, id));
      Files.write(active, whole);
      Damage.flipBit(active, at, at % Byte.SIZE);
      Wal other = new Wal(new LocalDisk(), directory.resolve("wal"));
      assertThat(other.wholeBacklog(LANE).ahead(Frontier.START).segments().get(0).end())
          .as("what a query must read")
          .isEqualTo(whole.length);
      new WalRecovery(other, clock).run();
      assertThat(new LaneFiles(other, LANE).verify(id).lacksRows()).as("byte %d", at).isTrue();
    }
  }

  @Test
  void recoveryKeepsTheFramesAfterADamagedOneAndCountsAWholeLastFrameThatIsDamagedAsLost()
      throws IOException {
    SegmentId id = write("intact").segment();
    send("damaged", 1);
    send("after it", 1);
    send("damaged too", 0);
    Path active = wal.path(LANE, SegmentStage.ACTIVE, id);
    Files.writeString(
        active, Files.readString(active, ISO_8859_1).replace("damaged", "dameged"), ISO_8859_1);
    disk.kill();

    new WalRecovery(wal, clock).run();
    assertThatThrownBy(this::sealed).hasMessageContainingAll(id.fileName(), "damaged");
    assertThat(sealed()).containsExactly("intact after it");
    assertThat(wal.describe(LANE, id).orElseThrow().salvage().frames()).hasSize(2);
    assertThat(Files.readString(wal.path(LANE, SegmentStage.SEALED, id), ISO_8859_1))
        .endsWith("dameged too");
  }

  @Test
  void recoveryLeavesTheSegmentOfALiveWriterAlone() throws IOException {
    send("a", 1);
    new WalRecovery(wal, clock).run();
    send("b", 1);
    assertThat(sealed()).isEmpty();

    disk.kill();
    new WalRecovery(wal, clock).run();
    assertThat(sealed()).containsExactly("a b");
    assertThat(wal.writersWithLockFiles()).isEmpty();
  }

  @Test
  void recoveryDoesNotTouchASegmentOfAnUnknownVersion() throws IOException {
    Path active = wal.path(LANE, SegmentStage.ACTIVE, write("a").segment());
    byte[] bytes = Damage.giveNewerVersion(active);
    disk.kill();

    new WalRecovery(wal, clock).run();
    assertThat(active).hasBinaryContent(bytes);
  }

  @Test
  void interruptDisturbsNeitherAWriteNorItsSync() throws IOException {
    Wal real = new Wal(new LocalDisk(), directory.resolve("real"));
    try (WalWriter own =
        WalWriter.open(
            real, TestSettings.wal(directory, 1, DataSize.ofMegabytes(1), MAX_AGE), clock)) {
      Thread.currentThread().interrupt();
      own.append(LANE, frame("a", 1), Urgency.BATCHED).sync().await();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(real.sealedBacklog(LANE).sealed()).hasSize(1);
  }

  @Test
  void versionTwoIsLaidOutAsDocumented() throws IOException {
    AppendReceipt receipt =
        writer.append(
            LANE,
            List.of(new FramePayload(new byte[] {-1}, 3, new TimeRange(4, 5))),
            Urgency.URGENT);
    receipt.sync().await();

    ByteBuffer expected = ByteBuffer.allocate(97).order(ByteOrder.LITTLE_ENDIAN);
    expected.put("SIGLWAL\n".getBytes(US_ASCII)).putInt(2).putInt(1).putLong(clock.millis());
    expected.putLong(97).putLong(3).putLong(4).putLong(5);
    CRC32C checksum = new CRC32C();
    checksum.update(expected.array(), 0, 56);
    expected.putInt((int) checksum.getValue()).putInt(9).putInt(3 | 1 << 29).putLong(4).putLong(5);
    expected.putLong(88, SequenceCounter.FIRST + clock.millis() * 1000).put(96, (byte) -1);
    checksum.reset();
    checksum.update(expected.array(), 60, 24);
    checksum.update(expected.array(), 88, 9);
    expected.putInt((int) checksum.getValue());
    assertThat(wal.path(LANE, SegmentStage.SEALED, receipt.segment()))
        .hasBinaryContent(expected.array());
  }

  private static List<FramePayload> frame(String text, int rows) {
    return List.of(new FramePayload(text.getBytes(UTF_8), rows, TimeRange.ALL));
  }

  private AppendReceipt write(String text) {
    try {
      return writer.append(LANE, frame(text, 1), Urgency.BATCHED);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String send(String text, int rows) throws IOException {
    writer.append(LANE, frame(text, rows), Urgency.BATCHED).sync().await();
    return text;
  }

  private List<String> afterPowerCut() throws IOException {
    disk.cutPower();
    new WalRecovery(wal, clock).run();
    return sealed();
  }

  /** Each sealed segment that is not empty, as the texts of its frames. */
  private List<String> sealed() throws IOException {
    List<String> segments = new ArrayList<>();
    for (SegmentId id : wal.sealedBacklog(LANE).sealed()) {
      Segment segment = wal.describe(LANE, id).orElseThrow();
      long end = segment.end();
      List<String> texts = new ArrayList<>();
      try (SegmentReader reader = wal.open(segment)) {
        while (reader.position() < end) {
          reader
              .nextBatch(end)
              .frames()
              .forEach(frame -> texts.add(new String(frame.content(), UTF_8)));
        }
      }
      if (!texts.isEmpty()) {
        segments.add(String.join(" ", texts));
      }
    }
    return segments;
  }
}
