package org.siglake.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.frame.MalformedFrameException;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Frames;
import org.siglake.testing.HookedDisk;
import org.siglake.testing.TestSettings;
import org.siglake.wal.Lane;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalRecovery;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

/**
 * The input is a list of edits to a real segment, after which its checksums may be made right
 * again. Whether it is read as sealed or recovered as active, the frames before the first damage
 * must all come, and no frame that was not written. Damage must be known, and recovery must keep
 * every byte. The one refusal is that of another version.
 *
 * <p>A frame with a right checksum over wrong content must map to rows or to its own refusal.
 */
final class WalTarget extends Target {
  private static final Lane LANE = new Lane(TenantId.DEFAULT, IndexId.EVENTS);
  private static final int HEADER_BYTES = 60;
  private static final int FRAME_HEADER_BYTES = 28;

  private static final int NUMBERED_FRAME = 1 << 29;
  private static final int KEYED_FRAME = 1 << 30;

  private final Path directory;
  private final Path lane;
  private final SegmentId id;
  private final List<FramePayload> frames = someFrames();
  private final List<byte[]> versions;
  private final RowMapper mapper = Mapped.mapper(BuiltInTables.EVENTS.docMapping());
  private byte[] original;

  WalTarget(Path directory) throws IOException {
    this.directory = directory;
    lane = directory.resolve("lanes/default/events");
    WalSettings settings =
        TestSettings.wal(directory, 1000, DataSize.ofMegabytes(1), Duration.ofHours(1));
    try (WalWriter writer =
        WalWriter.open(new Wal(new HookedDisk(), directory), settings, Clock.systemUTC())) {
      id = writer.append(LANE, frames, Urgency.BATCHED).segment();
    }
    original = Files.readAllBytes(file("sealed"));
    versions = List.of(original, asVersionOne(original));
  }

  /** The same frames without their numbers. */
  private static byte[] asVersionOne(byte[] segment) {
    ByteBuffer old = ByteBuffer.allocate(segment.length).order(ByteOrder.LITTLE_ENDIAN);
    old.put(segment, 0, HEADER_BYTES);
    for (int at = HEADER_BYTES; fits(segment, at); at = endOfFrame(segment, at)) {
      int length = intAt(segment, at) - Long.BYTES;
      old.putInt(length).putInt(intAt(segment, at + 4) & ~NUMBERED_FRAME);
      old.put(segment, at + 8, FRAME_HEADER_BYTES - 8);
      old.put(segment, at + FRAME_HEADER_BYTES + Long.BYTES, length);
    }
    old.putInt(8, 1).putLong(24, old.position());
    return withRightChecksums(Arrays.copyOf(old.array(), old.position()));
  }

  @Override
  void check(byte[] input) throws IOException {
    for (byte[] version : versions) {
      original = version;
      checkEdited(input);
    }
  }

  private void checkEdited(byte[] input) throws IOException {
    Choices choices = new Choices(input);
    boolean forged = choices.below(2) == 1;
    byte[] segment = original;
    while (choices.hasMore()) {
      segment = choices.edit(segment);
    }
    if (forged) {
      segment = withRightChecksums(segment);
    }
    checkSealed(segment, forged);
    checkRecovery(segment, forged);
  }

  private void checkSealed(byte[] bytes, boolean forged) throws IOException {
    Wal wal = walWith("sealed", bytes);
    try {
      checkFrames(wal, bytes, forged);
    } catch (UnreadableSegmentException e) {
      assertThat(e).hasMessageContaining(id.fileName()).hasMessageContaining("version");
      assertOfAnotherVersion(bytes);
      return;
    }
    boolean damaged = wal.describe(LANE, id).orElseThrow().salvage() != null;
    if (!forged) {
      assertThat(damaged).as("known to be damaged").isNotEqualTo(Arrays.equals(bytes, original));
    }
  }

  private void checkRecovery(byte[] bytes, boolean forged) throws IOException {
    Wal wal = walWith("active", bytes);
    new WalRecovery(wal, Clock.systemUTC()).run();
    if (Files.exists(file("active"))) {
      assertThat(file("active")).hasBinaryContent(bytes);
      assertOfAnotherVersion(bytes);
      return;
    }
    checkFrames(wal, bytes, forged).forEach(this::checkMapping);
    Path tail = lane.resolve("damaged").resolve(id.fileName() + ".tail");
    byte[] kept =
        Bytes.concat(
            Files.readAllBytes(file("sealed")),
            Files.exists(tail) ? Files.readAllBytes(tail) : new byte[0]);
    assertThat(afterHeader(kept)).isEqualTo(afterHeader(bytes));
  }

  private List<FramePayload> checkFrames(Wal wal, byte[] bytes, boolean forged) throws IOException {
    List<FramePayload> read;
    try {
      read = Frames.read(wal, LANE, id);
    } catch (UnreadableSegmentException firstMeeting) {
      read = Frames.read(wal, LANE, id);
    }
    List<ByteBuffer> prefix = intactPrefix(bytes);
    assertThat(payloads(read).stream().limit(prefix.size())).containsExactlyElementsOf(prefix);
    if (!forged) {
      List<ByteBuffer> written = new ArrayList<>(payloads(frames));
      written.retainAll(payloads(read));
      assertThat(payloads(read)).isEqualTo(written);
      assertThat(read.stream().mapToLong(FramePayload::count).sum())
          .isEqualTo(wal.describe(LANE, id).orElseThrow().rows());
    }
    return read;
  }

  private void checkMapping(FramePayload frame) {
    // The limit turns a length that is believed into an exception, and closing finds a leak.
    try (BufferAllocator allocator = new RootAllocator(64 << 20);
        MappedRows mapped = mapper.map(List.of(frame), allocator)) {
      assertThat(mapped.columns().getRowCount() + mapped.rejections().size())
          .isEqualTo(frame.count());
    } catch (MalformedFrameException e) {
      assertThat(e).hasNoSuppressedExceptions();
      assertThat(frames)
          .noneMatch(
              good ->
                  good.count() == frame.count() && Arrays.equals(good.content(), frame.content()));
    }
  }

  private Wal walWith(String stage, byte[] segment) throws IOException {
    Files.deleteIfExists(file("active"));
    Files.deleteIfExists(file("sealed"));
    FileSystemUtils.deleteRecursively(lane.resolve("damaged"));
    Files.write(file(stage), segment);
    return new Wal(new HookedDisk(), directory);
  }

  private Path file(String stage) {
    return lane.resolve(stage).resolve(id.fileName());
  }

  private void assertOfAnotherVersion(byte[] segment) {
    assertThat(intAt(segment, 8)).as("the version").isNotIn(0, 1, 2);
  }

  private static byte[] afterHeader(byte[] segment) {
    return Arrays.copyOfRange(segment, Math.min(HEADER_BYTES, segment.length), segment.length);
  }

  private static List<ByteBuffer> intactPrefix(byte[] segment) {
    List<ByteBuffer> payloads = new ArrayList<>();
    int at = HEADER_BYTES;
    while (fits(segment, at)
        && intAt(segment, at) >= seqBytes(segment, at)
        && (intAt(segment, at + 4) & ~NUMBERED_FRAME) > 0
        && intAt(segment, at + 4) < KEYED_FRAME
        && intAt(segment, at + 24) == frameChecksum(segment, at)) {
      int start = at + FRAME_HEADER_BYTES + seqBytes(segment, at);
      payloads.add(ByteBuffer.wrap(segment, start, endOfFrame(segment, at) - start));
      at = endOfFrame(segment, at);
    }
    return payloads;
  }

  private static byte[] withRightChecksums(byte[] segment) {
    ByteBuffer forged = ByteBuffer.wrap(segment.clone()).order(ByteOrder.LITTLE_ENDIAN);
    if (segment.length >= HEADER_BYTES) {
      CRC32C header = new CRC32C();
      header.update(segment, 0, 56);
      forged.putInt(56, (int) header.getValue());
    }
    for (int at = HEADER_BYTES; fits(segment, at); at = endOfFrame(segment, at)) {
      forged.putInt(at + 24, frameChecksum(segment, at));
    }
    return forged.array();
  }

  private static int seqBytes(byte[] segment, int frame) {
    return (intAt(segment, frame + 4) & NUMBERED_FRAME) == 0 ? 0 : Long.BYTES;
  }

  private static boolean fits(byte[] segment, int frame) {
    int room = segment.length - frame - FRAME_HEADER_BYTES;
    return room > 0 && intAt(segment, frame) > 0 && intAt(segment, frame) <= room;
  }

  private static int endOfFrame(byte[] segment, int frame) {
    return frame + FRAME_HEADER_BYTES + intAt(segment, frame);
  }

  private static int frameChecksum(byte[] segment, int frame) {
    CRC32C checksum = new CRC32C();
    checksum.update(segment, frame, 24);
    checksum.update(segment, frame + FRAME_HEADER_BYTES, intAt(segment, frame));
    return (int) checksum.getValue();
  }

  private static int intAt(byte[] bytes, int position) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(position);
  }

  private static List<ByteBuffer> payloads(List<FramePayload> frames) {
    return frames.stream().map(frame -> ByteBuffer.wrap(frame.content())).toList();
  }

  /** Documents, then the finished rows that OTLP logs are, then documents again. */
  private static List<FramePayload> someFrames() {
    List<FramePayload> frames =
        new ArrayList<>(
            Frames.of(
                List.of(
                    "{\"message\":\"caf\\u00e9\",\"host\":{\"name\":\"a\"},\"n\":[1,{}]}",
                    "{\"@timestamp\":\"2026-10-01T12:00:00Z\",\"log\":7}")));
    try (BufferAllocator allocator = new RootAllocator();
        EventEncoder events = new EventEncoder(allocator, frames::add)) {
      EventEncoder.Row row = new EventEncoder.Row();
      row.raw.append("paid");
      row.attributes.append("{\"order\":4711}");
      events.add(Frames.ARRIVAL_NANOS, row);
      events.add(Frames.ARRIVAL_NANOS + 1, row);
      events.flush();
    }
    frames.addAll(Frames.of(List.of("{}")));
    return frames;
  }
}
