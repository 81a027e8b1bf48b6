package org.siglake.wal.cleanup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.mapping.IndexId;
import org.siglake.storage.Pin;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.ForgetfulDisk;
import org.siglake.testing.Frames;
import org.siglake.testing.TestSettings;
import org.siglake.wal.ConsumerCursors;
import org.siglake.wal.DamagedSegments;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentConsumer;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.WriterId;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalRecovery;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

/** Clean-up, and the consumers that hold it back. */
class WalCleanerTest {
  private static final Lane LANE = new Lane(TenantId.DEFAULT, IndexId.EVENTS);
  private static final Duration GRACE = Duration.ofHours(2);
  private static final Duration CEILING = Duration.ofHours(24);

  @TempDir Path directory;
  private ForgetfulDisk disk;
  private Wal wal;
  private WalWriter writer;
  private SegmentHolds holds;
  private final List<SegmentId> taken = new ArrayList<>();

  @BeforeEach
  void open() throws IOException {
    disk = new ForgetfulDisk(directory);
    wal = new Wal(disk, directory);
    holds = new SegmentHolds(wal, Clock.systemUTC());
    writer =
        WalWriter.open(
            wal, TestSettings.wal(directory, 1, DataSize.ofMegabytes(1), GRACE), Clock.systemUTC());
  }

  @AfterEach
  void releaseLocks() throws IOException {
    disk.kill();
  }

  private WalCleaner cleanerAfter(Duration age) {
    return new WalCleaner(
        wal,
        holds,
        new DiskFloor(directory, null, DataSize.ofMegabytes(1)),
        Clock.offset(Clock.systemUTC(), age),
        new WalCleaner.Ages(GRACE, CEILING, Duration.ofHours(1)));
  }

  private Frontier table(Lane lane) {
    return Frontier.START.past(taken);
  }

  private SegmentId seal(int n) throws IOException {
    AppendReceipt receipt =
        writer.append(LANE, Frames.of(List.of("{\"n\":\n" + n + "}")), Urgency.BATCHED);
    receipt.sync().await();
    return receipt.segment();
  }

  private SegmentId commit(int n) throws IOException {
    SegmentId id = seal(n);
    taken.add(id);
    wal.markCommitted(LANE, id);
    return id;
  }

  private static List<String> drain(SegmentConsumer consumer) throws IOException {
    List<String> rows = new ArrayList<>();
    for (Segment segment : consumer.poll()) {
      consumer.read(segment, rows::add);
      consumer.commit(segment);
    }
    return rows;
  }

  @Test
  void deletesOnlyCommittedSegmentsAMinuteAfterTheirCommit() throws IOException {
    SegmentId old = seal(1);
    Files.setLastModifiedTime(wal.path(LANE, SegmentStage.SEALED, old), FileTime.fromMillis(0));
    taken.add(old);
    wal.markCommitted(LANE, old);
    SegmentId waiting = seal(2);

    assertThat(cleanerAfter(Duration.ofSeconds(30)).clean(LANE, this::table)).isZero();
    assertThat(cleanerAfter(Duration.ofSeconds(61)).clean(LANE, this::table)).isOne();

    assertThat(wal.has(LANE, old)).isFalse();
    assertThat(wal.isCommitted(LANE, old)).isTrue();
    assertThat(wal.sealedBacklog(LANE).sealed()).containsExactly(waiting);
  }

  @Test
  void keepsASegmentThatItsTableHasNotPassedWhateverItIsMarkedAs() throws IOException {
    SegmentId id = seal(1);
    wal.markCommitted(LANE, id);

    assertThat(cleanerAfter(CEILING).clean(LANE, this::table)).isZero();
    assertThat(wal.has(LANE, id)).isTrue();
  }

  @Test
  void keepsOnlyTheSegmentsThatQueriesHoldHereOrInAnotherProcess() throws IOException {
    List<SegmentId> ids = List.of(commit(1), commit(2), commit(3));
    SegmentHolds elsewhere = new SegmentHolds(wal, Clock.systemUTC());
    Pin here = holds.hold(List.of(wal.describe(LANE, ids.get(0)).orElseThrow()));
    Pin there = elsewhere.hold(List.of(wal.describe(LANE, ids.get(1)).orElseThrow()));
    await()
        .until(
            () -> {
              elsewhere.publish();
              return holds.held().has(LANE, ids.get(1));
            });

    assertThat(cleanerAfter(GRACE).clean(LANE, this::table)).isOne();
    assertThat(ids).filteredOn(id -> wal.has(LANE, id)).isEqualTo(ids.subList(0, 2));

    here.close();
    there.close();
    elsewhere.publish();
    assertThat(cleanerAfter(GRACE).clean(LANE, this::table)).isEqualTo(2);
  }

  @Test
  void writerIsFinishedOnlyOnceItHasEndedAndNoPowerCutCanBringASegmentBack() throws IOException {
    Set<WriterId> writers = Set.of(commit(1).writer());
    WalCleaner cleaner = cleanerAfter(GRACE);
    cleaner.clean(LANE, this::table);
    assertThat(wal.finished(LANE, writers)).isEmpty();

    SegmentId last = commit(2);
    writer.close();
    assertThat(wal.finished(LANE, writers)).isEmpty();
    Files.createFile(wal.directory(LANE, SegmentStage.SEALED).resolve("litter"));
    cleaner.clean(LANE, this::table);
    assertThat(wal.finished(LANE, writers)).isEqualTo(writers);

    disk.cutPower();
    assertThat(wal.has(LANE, last)).isFalse();
  }

  @Test
  void removesAnEmptyLaneAndItsWriterGoesOnWithTheNextNumber() throws IOException {
    SegmentId first = commit(1);
    cleanerAfter(GRACE).clean(LANE, this::table);
    assertThat(wal.lanes()).isEmpty();

    assertThat(seal(2)).isEqualTo(first.successor());
    disk.cutPower();
    assertThat(wal.has(LANE, first.successor())).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"active", "sealed", "committed", "events"})
  void writerThatComesInTheMiddleOfALanesRemovalLosesNothing(String step) throws IOException {
    SegmentId first = commit(1);
    disk.inject(
        (operation, path) -> {
          if (operation.equals("delete") && path.endsWith(step)) {
            disk.heal();
            seal(2);
          }
        });
    cleanerAfter(GRACE).clean(LANE, this::table);

    assertThat(seal(3).number()).isEqualTo(3);
    assertThat(wal.sealedBacklog(LANE).sealed()).hasSize(2).contains(first.successor());
  }

  @Test
  void keepsASetAsideSegmentForEverButNotTheDraftOfOne() throws IOException {
    SegmentId id = commit(1);
    Path directory = wal.createDamagedDirectory(LANE);
    Path copy = Files.createFile(directory.resolve(id.fileName()));
    Path draft = Files.createFile(directory.resolve(id + DamagedSegments.DRAFT_SUFFIX));

    cleanerAfter(CEILING).clean(LANE, this::table);
    assertThat(copy).exists();
    assertThat(draft).doesNotExist();
  }

  @Test
  void keepsWhatRecoveryCutOffUntilTheCeiling() throws IOException {
    SegmentId id = commit(1);
    Path tail =
        Files.createFile(wal.createDamagedDirectory(LANE).resolve(id.fileName() + Wal.TAIL_SUFFIX));

    cleanerAfter(GRACE).clean(LANE, this::table);

    assertThat(tail).exists();
    cleanerAfter(CEILING).clean(LANE, this::table);
    assertThat(wal.lanes()).isEmpty();
  }

  @Test
  void consumerResumesAfterAPowerCutAndHoldsBackWhatItHasNotCommitted() throws IOException {
    commit(1);
    try (SegmentConsumer consumer = SegmentConsumer.open(wal, LANE, "copy")) {
      assertThatThrownBy(() -> SegmentConsumer.open(directory, LANE, "copy"))
          .hasMessageContaining("open elsewhere");
      assertThat(drain(consumer)).containsExactly("{\"n\": 1}");
      commit(2);
      seal(3);
      assertThat(consumer.poll()).hasSize(2);
    }
    assertThat(cleanerAfter(GRACE).clean(LANE, this::table)).isOne();
    disk.cutPower();
    new WalRecovery(wal, Clock.systemUTC()).run();

    try (SegmentConsumer consumer = SegmentConsumer.open(wal, LANE, "copy")) {
      assertThat(drain(consumer)).containsExactly("{\"n\": 2}", "{\"n\": 3}");
      assertThat(consumer.poll()).isEmpty();
    }
  }

  @Test
  void consumerPastTheCeilingIsToldOfItsLossEvenIfTheDiskWasFull() throws IOException {
    try (SegmentConsumer consumer = SegmentConsumer.open(wal, LANE, "copy")) {
      SegmentId lost = commit(1);
      seal(2);
      disk.inject(
          (operation, path) -> {
            if (operation.equals("write") && wal.has(LANE, lost)) {
              throw new IOException("No space left on device");
            }
          });
      assertThat(cleanerAfter(CEILING).clean(LANE, this::table)).isOne();

      assertThatThrownBy(consumer::poll)
          .isInstanceOf(SegmentConsumer.OvertakenException.class)
          .hasMessageContaining("skipLost");
      consumer.skipLost();
      assertThat(drain(consumer)).containsExactly("{\"n\": 2}");
    }
  }

  @Test
  void deletedCursorHoldsNothingBackAndOneOfANewerVersionHoldsAll() throws IOException {
    commit(1);
    SegmentConsumer.open(wal, LANE, "gone").delete();
    assertThat(cleanerAfter(GRACE).clean(LANE, this::table)).isOne();

    commit(2);
    SegmentConsumer.open(wal, LANE, "new").close();
    Files.writeString(
        new ConsumerCursors(wal, LANE).directory().resolve("new.cursor"), "siglake-cursor 2\n");
    assertThat(cleanerAfter(GRACE).clean(LANE, this::table)).isZero();
    assertThatThrownBy(() -> SegmentConsumer.open(wal, LANE, "new"))
        .hasMessageContaining("newer release");
  }
}
