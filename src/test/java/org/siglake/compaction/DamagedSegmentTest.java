package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.compaction.Pipeline.LANE;
import static org.siglake.compaction.Pipeline.row;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.catalog.IfMatch;
import org.siglake.catalog.LaneStatus;
import org.siglake.catalog.Lanes;
import org.siglake.compaction.drain.Compactor;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.TableView;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.testing.Damage;
import org.siglake.testing.Frames;
import org.siglake.testing.Seeds;
import org.siglake.wal.Frontier;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentConsumer;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.write.Urgency;

class DamagedSegmentTest extends PipelineFixture {
  private static final int HEADER = SegmentFormat.HEADER_BYTES;

  /** A sealed segment with one row in each frame. */
  private record Sealed(Path file, List<Integer> rows, List<Long> frameEnds) {
    String name() {
      return file.getFileName().toString();
    }

    int frameAt(long position) {
      return (int) frameEnds.stream().filter(end -> end <= position).count();
    }

    long startOf(int frame) {
      return frame == 0 ? HEADER : frameEnds.get(frame - 1);
    }

    void damage(int frame) throws IOException {
      Damage.flipBit(file, frameEnds.get(frame) - 9, 0);
    }
  }

  @Test
  void everyIntactFrameReachesQueriesConsumersAndTheTableOnce() throws IOException {
    Random random = Seeds.random();
    List<Integer> expected = new ArrayList<>();
    Map<String, byte[]> damaged = new HashMap<>();
    int lossy = 0;
    for (int first = 0; first < 240; first += 10) {
      Sealed segment = seal(IntStream.range(first, first + random.nextInt(2, 6)).toArray());
      List<Integer> left = segment.rows();
      if (random.nextInt(5) > 0) {
        left = damageAtRandom(segment, random);
        damaged.put(segment.name(), Files.readAllBytes(segment.file()));
      }
      lossy += left.equals(segment.rows()) ? 0 : 1;
      expected.addAll(left);
    }

    assertThat(visibleOnceDamageIsMet()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(pipeline.view(LANE.index()).completeness().warnings()).hasSize(lossy);
    assertThat(consume()).isEqualTo(expected);
    try (Pipeline compacting = rival()) {
      assertThat(compacting.compactor().drainAll()).isTrue();
      assertThat(damagedCount(compacting)).isEqualTo(damaged.size());
    }
    assertThat(pipeline.visible()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(pipeline.committed()).hasSameSizeAs(expected);
    assertThat(pipeline.segments("damaged")).hasSize(damaged.size());
    damaged.forEach((name, bytes) -> assertThat(setAside(name)).hasBinaryContent(bytes));
  }

  @Test
  void queryThatMeetsDamageFailsAndTheNextSaysWhatItLacks() throws IOException {
    Sealed segment = seal(1, 2, 3);
    segment.damage(1);
    TableView unwarned = pipeline.view(LANE.index());

    assertThatThrownBy(pipeline::visible).hasMessageContainingAll(segment.name(), "again");
    assertThat(pipeline.visible()).containsExactly(1, 3);
    assertThat(pipeline.view(LANE.index()).completeness().warnings())
        .singleElement()
        .asString()
        .contains(segment.name(), "1 of its 3 rows are lost");
    assertThatThrownBy(() -> Pipeline.visible(unwarned)).hasMessageContaining(segment.name());
  }

  @Test
  void failureAtAnyStepOfSettingAsideLosesNothingMore() throws IOException {
    Sealed segment = seal(1, 2, 3);
    segment.damage(0);
    byte[] bytes = Files.readAllBytes(segment.file());
    int failures = 0;
    for (boolean drained = false; !drained; failures++) {
      assertThat(pipeline.committed()).isEmpty();
      AtomicInteger stepsLeft = new AtomicInteger(failures);
      disk.inject(
          (operation, path) -> {
            if (path.toString().contains("/damaged") && stepsLeft.getAndDecrement() <= 0) {
              throw new IOException("The process has died");
            }
          });
      drained = pipeline.compactor().drainAll();
    }

    assertThat(failures).isGreaterThan(3);
    assertThat(pipeline.committed()).containsExactly(2, 3);
    assertThat(setAside(segment.name())).hasBinaryContent(bytes);
  }

  @Test
  void ofTwoCompactorsThatSetOneSegmentAsideOneCommits() throws IOException {
    Sealed segment = seal(1, 2, 3);
    segment.damage(1);
    byte[] bytes = Files.readAllBytes(segment.file());
    try (Pipeline rival = rival()) {
      AtomicBoolean overtaken = new AtomicBoolean();
      disk.inject(
          (operation, path) -> {
            if (operation.equals("sync")
                && path.toString().endsWith(".draft")
                && !overtaken.getAndSet(true)) {
              rival.compactor().drainAll();
            }
          });
      assertThat(pipeline.compactor().drainAll()).isTrue();
      assertThat(List.of(damagedCount(rival), damagedCount(pipeline))).containsExactly(1, 0);
    }
    assertThat(pipeline.committed()).containsExactly(1, 3);
    assertThat(pipeline.segments("damaged"))
        .singleElement()
        .satisfies(copy -> assertThat(copy).hasBinaryContent(bytes));
  }

  @ParameterizedTest
  @CsvSource({"0, 2 3", "1, 3", "2, 2"})
  void fenceOfADeletedIndexStaysBetweenTheSameFrames(int frame, String left) throws IOException {
    pipeline.send(row(1));
    pipeline.management.delete(LANE.tenant(), LANE.index(), IfMatch.NONE);
    pipeline.management.create(LANE.tenant(), Pipeline.CONFIG);
    sealAfter(List.of(1), 2, 3).damage(frame);

    assertThat(visibleOnceDamageIsMet()).isEqualTo(numbers(left));
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).isEqualTo(numbers(left));
  }

  @ParameterizedTest
  @CsvSource({"0, '', 2 3", "1, 1, 1 3"})
  void drainStopsAtTheFenceOfADeleteTaskWithinADamagedSegment(int frame, String covered, String all)
      throws IOException {
    pipeline.send(row(1));
    PendingDeletes deletes = pipeline.beans.get(PendingDeletes.class);
    deletes.add(pipeline.table(), "task", pipeline.wal.wholeBacklog(LANE).skip(Frontier.START));
    sealAfter(List.of(1), 2, 3).damage(frame);

    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactlyInAnyOrderElementsOf(numbers(all));
    long sequence = PendingDeletes.of(pipeline.table()).get(0).sequence();
    assertThat(
            pipeline.view(LANE.index()).files().stream()
                .filter(file -> file.dataSequenceNumber() <= sequence)
                .mapToLong(DataFile::recordCount)
                .sum())
        .isEqualTo(numbers(covered).size());
  }

  @Test
  void missingSegmentIsWaitedForInSightAndTakenWhenItComes() throws IOException {
    seal(1, 2);
    Sealed late = seal(3, 4);
    seal(5, 6);
    Path away = Files.move(late.file(), directory.resolve("away"));
    Compactor compactor = pipeline.compactor();

    assertThat(compactor.drainAll()).isFalse();
    assertThat(pipeline.committed()).containsExactly(1, 2);
    assertThat(pipeline.visible()).containsExactly(1, 2, 5, 6);
    assertThat(pipeline.view(LANE.index()).completeness().warnings())
        .singleElement()
        .asString()
        .contains(late.name(), "missing");
    LaneStatus lane =
        pipeline.beans.get(Lanes.class).report(LANE.tenant(), LANE.index()::equals).get(0);
    assertThat(lane.state()).isEqualTo(LaneStatus.State.STALLED);
    assertThat(lane.advice()).contains("lanes/default/app/damaged/" + late.name());
    assertThat(consume()).containsExactly(1, 2);

    Files.move(away, late.file());
    assertThat(compactor.drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
    assertThat(consume()).containsExactly(3, 4, 5, 6);
  }

  @Test
  void operatorGivesUpOnlyTheSegmentsThatAreStillMissing() throws IOException {
    List<Sealed> segments = List.of(seal(1, 2), seal(3, 4), seal(5, 6), seal(7, 8));
    Files.delete(segments.get(1).file());
    Files.delete(segments.get(2).file());
    assertThat(consume()).containsExactly(1, 2);
    for (Sealed segment : segments) {
      Files.createDirectories(setAside(segment.name()).getParent());
      Files.createFile(setAside(segment.name()));
    }

    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2, 7, 8);
    assertThat(damagedCount(pipeline)).isEqualTo(2);
    assertThat(consume()).containsExactly(7, 8);
  }

  @Test
  void segmentOfANewerVersionStaysAsItIsAndHoldsUpNoOtherWriter() throws IOException {
    Sealed newer = seal(1, 2);
    byte[] bytes = Damage.giveNewerVersion(newer.file());
    try (Pipeline rival = rival()) {
      rival.send(row(3), row(4));
    }

    assertThat(pipeline.compactor().drainAll()).isFalse();
    assertThat(pipeline.committed()).containsExactly(3, 4);
    assertThat(consume()).containsExactly(3, 4);
    assertThat(newer.file()).hasBinaryContent(bytes);
    assertThat(setAside(newer.name())).doesNotExist();
  }

  /** Returns the rows that are left. */
  private static List<Integer> damageAtRandom(Sealed segment, Random random) throws IOException {
    List<Integer> left = new ArrayList<>(segment.rows());
    int frame = random.nextInt(left.size());
    long anywhere = random.nextLong(segment.startOf(frame), segment.frameEnds().get(frame));
    int kind = random.nextInt(4);
    if (kind == 0) {
      long length = random.nextInt(3) == 0 ? random.nextInt(HEADER) : anywhere;
      Damage.truncate(segment.file(), length);
      return left.subList(0, segment.frameAt(length));
    }
    if (kind == 1) {
      Damage.flipBit(segment.file(), random.nextInt(HEADER), random.nextInt(8));
      return left;
    }
    long position = kind == 2 ? segment.startOf(frame) + random.nextInt(28) : anywhere;
    Damage.flipBit(segment.file(), position, random.nextInt(8));
    left.remove(frame);
    return left;
  }

  private Sealed seal(int... rows) throws IOException {
    return sealAfter(List.of(), rows);
  }

  private Sealed sealAfter(List<Integer> written, int... more) throws IOException {
    List<Integer> rows = new ArrayList<>(written);
    IntStream.of(more).forEach(rows::add);
    List<FramePayload> frames = rows.stream().map(n -> Frames.of(List.of(row(n))).get(0)).toList();
    pipeline
        .writer
        .append(LANE, frames.subList(written.size(), rows.size()), Urgency.BATCHED)
        .sync()
        .await();
    List<Long> ends = new ArrayList<>();
    long end = HEADER;
    for (FramePayload frame : frames) {
      end += SegmentFormat.length(frame);
      ends.add(end);
    }
    return new Sealed(Iterables.getLast(pipeline.segments("sealed")), rows, ends);
  }

  /** Each query that fails has taught the server of one more segment. */
  private List<Integer> visibleOnceDamageIsMet() throws IOException {
    for (int left = pipeline.segments("sealed").size(); left > 0; left--) {
      try {
        return pipeline.visible();
      } catch (SiglakeException e) {
        assertThat(e).hasMessageContaining("is damaged in the frame");
      }
    }
    return pipeline.visible();
  }

  private List<Integer> consume() throws IOException {
    List<Integer> numbers = new ArrayList<>();
    try (SegmentConsumer consumer = SegmentConsumer.open(pipeline.walDirectory, LANE, "test")) {
      for (Segment segment : consumer.poll()) {
        consumer.read(segment, row -> numbers.add(Integer.valueOf(row.replaceAll("\\D", ""))));
        consumer.commit(segment);
      }
    }
    return numbers;
  }

  private Path setAside(String name) {
    return pipeline.walDirectory.resolve("lanes/default/app/damaged/" + name);
  }

  private static int damagedCount(Pipeline process) {
    return (int) process.metrics.counter("siglake.compactor.damaged.segments").count();
  }

  private static List<Integer> numbers(String text) {
    return text.isEmpty() ? List.of() : Stream.of(text.split(" ")).map(Integer::valueOf).toList();
  }
}
