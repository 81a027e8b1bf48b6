package org.siglake.wal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.HookedDisk;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestSettings;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

class SalvageTest {
  private static final Lane LANE = new Lane(TenantId.DEFAULT, new IndexId("app"));
  private static final int HEADER = SegmentFormat.HEADER_BYTES;

  /** A power of two, so that a flipped length points at a later frame. */
  private static final int FRAME = 64;

  private static final int OVERHEAD = SegmentFormat.FRAME_HEADER_BYTES + Long.BYTES;

  private static final List<String> TEXTS =
      Stream.of("a", "b", "c", "d").map(letter -> letter.repeat(FRAME - OVERHEAD)).toList();

  @TempDir Path directory;
  private SegmentId id;
  private Path file;

  @Test
  void anyFlippedBitCostsItsOwnFrameAndNoOther() throws IOException {
    byte[] whole = seal(TEXTS);
    for (int position = 0; position < whole.length; position++) {
      List<String> expected = new ArrayList<>(TEXTS);
      if (position >= HEADER) {
        expected.remove((position - HEADER) / FRAME);
      }
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        Damage.flipBit(file, position, bit);
        assertSalvages(expected, "bit %d of byte %d".formatted(bit, position));
        Damage.flipBit(file, position, bit);
      }
    }
  }

  @Test
  void anyTruncationKeepsTheFramesBeforeIt() throws IOException {
    for (int length = seal(TEXTS).length - 1; length >= 0; length--) {
      Damage.truncate(file, length);
      assertSalvages(TEXTS.subList(0, Math.max(0, length - HEADER) / FRAME), length + " bytes");
    }
  }

  @Test
  void anOverwrittenStretchCostsTheFramesThatItTouches() throws IOException {
    byte[] whole = seal(TEXTS);
    Random random = Seeds.random();
    for (int round = 0; round < 200; round++) {
      int from = random.nextInt(HEADER, whole.length);
      int to = Math.min(whole.length, from + random.nextInt(1, 2 * FRAME));
      byte[] bytes = whole.clone();
      for (int i = from; i < to; i++) {
        bytes[i] ^= (byte) random.nextInt(1, 256);
      }
      Files.write(file, bytes);
      List<String> expected = new ArrayList<>(TEXTS);
      expected.subList((from - HEADER) / FRAME, (to - 1 - HEADER) / FRAME + 1).clear();
      assertSalvages(expected, "bytes %d to %d".formatted(from, to));
    }
  }

  @Test
  void rowThatLooksLikeAFrameIsNotTakenForOne() throws IOException {
    String inner =
        SegmentFormat.frame(frame("x"), 1).stream()
            .map(part -> new String(part.array(), ISO_8859_1))
            .collect(Collectors.joining());
    int length = seal(List.of("<" + inner + ">", "next")).length;
    for (int position = HEADER; position <= HEADER + SegmentFormat.FRAME_HEADER_BYTES; position++) {
      Damage.flipBit(file, position, 2);
      assertSalvages(List.of("next"), "byte " + position);
      Damage.flipBit(file, position, 2);
    }
    Damage.truncate(file, length - OVERHEAD - "next>".length());
    assertSalvages(List.of(), "cut short");
  }

  @Test
  void newerVersionIsNotTakenForDamageEvenWithSome() throws IOException {
    seal(TEXTS);
    Damage.giveNewerVersion(file);
    for (int position : List.of(0, 20, 100)) {
      Damage.flipBit(file, position, 0);
      assertThatThrownBy(() -> wal().describe(LANE, id)).hasMessageContaining("has version 3");
    }
  }

  @Test
  void damageThatDoesNotLastIsNotSetAside() throws IOException {
    seal(TEXTS);
    Wal wal = wal();
    Damage.flipBit(file, HEADER + 30, 0);
    assertThatThrownBy(() -> read(wal)).isInstanceOf(UnreadableSegmentException.class);
    Segment misread = wal.describe(LANE, id).orElseThrow();
    Damage.flipBit(file, HEADER + 30, 0);

    assertThatThrownBy(() -> wal.damaged().setAside(misread))
        .hasMessageContaining("reads differently each time. Check its disk.");
    assertThat(wal.damagedDirectory(LANE)).isEmptyDirectory();
    assertThat(read(wal)).isEqualTo(TEXTS);
  }

  @Test
  void fileThatCannotBeOpenedIsNeitherDamagedNorMissing() throws IOException {
    seal(TEXTS);
    Files.delete(file);
    Files.createDirectory(file);

    assertThatThrownBy(() -> wal().describe(LANE, id))
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(UnreadableSegmentException.class);
  }

  private void assertSalvages(List<String> expected, String damage) throws IOException {
    Wal wal = wal();
    try {
      assertThat(read(wal)).as(damage).isEqualTo(expected);
    } catch (UnreadableSegmentException metFirst) {
      assertThat(read(wal)).as(damage).isEqualTo(expected);
    }
    Segment segment = wal.describe(LANE, id).orElseThrow();
    assertThat(segment.salvage()).as(damage).isNotNull();
    assertThat(segment.rows()).as(damage).isEqualTo(expected.size());
    assertThat(segment.lacksRows()).as(damage).isEqualTo(!expected.equals(TEXTS));
  }

  private List<String> read(Wal wal) throws IOException {
    Segment segment = wal.describe(LANE, id).orElseThrow();
    List<String> texts = new ArrayList<>();
    try (SegmentReader reader = wal.open(segment)) {
      while (reader.position() < segment.end()) {
        reader
            .nextBatch(segment.end())
            .frames()
            .forEach(it -> texts.add(new String(it.content(), ISO_8859_1)));
      }
    }
    return texts;
  }

  private byte[] seal(List<String> texts) throws IOException {
    WalSettings settings =
        TestSettings.wal(directory, 100, DataSize.ofMegabytes(1), Duration.ofMinutes(1));
    try (WalWriter writer = WalWriter.open(wal(), settings, Clock.systemUTC())) {
      List<FramePayload> frames = texts.stream().map(SalvageTest::frame).toList();
      id = writer.append(LANE, frames, Urgency.BATCHED).segment();
    }
    file = wal().path(LANE, SegmentStage.SEALED, id);
    return Files.readAllBytes(file);
  }

  /** As a process that has just started sees it. */
  private Wal wal() {
    return new Wal(new HookedDisk(), directory);
  }

  private static FramePayload frame(String text) {
    return new FramePayload(text.getBytes(ISO_8859_1), 1, TimeRange.ALL);
  }
}
