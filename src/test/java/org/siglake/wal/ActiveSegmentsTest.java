package org.siglake.wal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.ForgetfulDisk;
import org.siglake.testing.SteppingClock;
import org.siglake.testing.TestSettings;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

/** What one process sees of a segment that another is writing, in frames of 1, 10 and 100 rows. */
class ActiveSegmentsTest {
  private static final Lane LANE = new Lane(TenantId.DEFAULT, IndexId.EVENTS);

  private ForgetfulDisk disk;
  private Wal wal;
  private ActiveSegments reader;
  private Path file;
  private byte[] written;
  private int second;
  private int third;

  @BeforeEach
  void write(@TempDir Path directory) throws IOException {
    disk = new ForgetfulDisk(directory.resolve("wal"));
    wal = new Wal(disk, directory.resolve("wal"));
    reader = new ActiveSegments(wal);
    WalSettings settings =
        TestSettings.wal(directory, 1000, DataSize.ofMegabytes(1), Duration.ofSeconds(5));
    WalWriter writer = WalWriter.open(wal, settings, new SteppingClock());
    file = wal.path(LANE, SegmentStage.ACTIVE, append(writer, 1).segment());
    second = (int) append(writer, 10).position();
    third = (int) append(writer, 100).position();
    written = Files.readAllBytes(file);
  }

  @AfterEach
  void releaseLocks() throws IOException {
    disk.kill();
  }

  @Test
  void showsEachFrameOnceItsLastByteIsThere() throws IOException {
    for (int length = 0; length <= written.length; length++) {
      Files.write(file, Arrays.copyOf(written, length));
      assertThat(rows())
          .as("at %d bytes", length)
          .isEqualTo(length < second ? 0 : length < third ? 1 : length < written.length ? 11 : 111);
    }
  }

  @Test
  void reachesPastABrokenFrameAndKeepsNothingOfThatOnceTheFrameHasArrived() throws IOException {
    writeWithHoleBefore(third);
    assertThat(pending().segments())
        .extracting(Segment::end)
        .containsExactly((long) written.length);
    assertThat(rows()).isEqualTo(101);
    Files.write(file, written);
    assertThat(rows()).isEqualTo(111);
  }

  @Test
  void keepsABrokenLastFrameThatIsThereInFull() throws IOException {
    writeWithHoleBefore(written.length);
    assertThat(rows()).isEqualTo(111);
  }

  @Test
  void forgetsFramesThatTheWriterHasCutOff() throws IOException {
    assertThat(rows()).isEqualTo(111);
    Damage.truncate(file, third);
    assertThat(rows()).isEqualTo(11);
  }

  @Test
  void segmentOfANewerReleaseIsAnObstacle() throws IOException {
    Damage.giveNewerVersion(file);
    assertThat(pending().obstacles().values()).singleElement().asString().contains("version 3");
  }

  private void writeWithHoleBefore(int end) throws IOException {
    byte[] bytes = written.clone();
    Arrays.fill(bytes, end - 4, end, (byte) 0);
    Files.write(file, bytes);
  }

  private long rows() throws IOException {
    return pending().rows();
  }

  private Backlog.Pending pending() throws IOException {
    return reader.backlog(LANE).ahead(Frontier.START);
  }

  private static AppendReceipt append(WalWriter writer, int rows) throws IOException {
    FramePayload frame = new FramePayload("some rows".getBytes(UTF_8), rows, TimeRange.ALL);
    return writer.append(LANE, List.of(frame), Urgency.BATCHED);
  }
}
