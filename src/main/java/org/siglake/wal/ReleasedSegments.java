package org.siglake.wal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.mapping.frame.FrameKeys;
import org.siglake.storage.Disk;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a lane keeps of the segments that clean-up has deleted: their numbers, which a catalog that
 * is too old has not reached, and their keys. Thread-safe.
 *
 * <pre>
 * released/WRITER-FIRST-LAST.keys   empty, or for each frame with keys: its segment's number (long),
 *                                   its position (long) and its {@link FrameKeys}; then a CRC-32C
 * released/UUID.fence               the {@link Frontier} behind which keys are forgotten
 * </pre>
 */
public final class ReleasedSegments {
  private static final Logger LOG = LoggerFactory.getLogger(ReleasedSegments.class);
  private static final String DIRECTORY = "released";
  private static final String FENCE = ".fence";
  private static final Pattern RUN =
      Pattern.compile("(" + WriterId.PATTERN + ")-([0-9]{1,12})-([0-9]{1,12})\\.keys");

  private final Disk disk;
  private final Path lane;

  /** One writer's segments that were deleted together. Some between the two may have stayed. */
  public record Run(SegmentId first, SegmentId last, Path file) {
    public boolean spans(SegmentId id) {
      return id.writer().equals(first.writer()) && !id.precedes(first) && !last.precedes(id);
    }
  }

  public ReleasedSegments(Wal wal, Lane lane) {
    this.disk = wal.disk();
    this.lane = wal.directory(lane);
  }

  public Path directory() {
    return lane.resolve(DIRECTORY);
  }

  /** In the order of their last segments. */
  public List<Run> runs() throws IOException {
    List<Run> runs = new ArrayList<>(Wal.list(directory(), this::parse));
    runs.sort(Comparator.comparing(Run::last));
    return runs;
  }

  /** Records segments that are about to be deleted. It is durable on return. */
  public void add(SegmentId first, SegmentId last, List<KeyedFrame> frames) throws IOException {
    String name = first.writer() + "-" + first.number() + "-" + last.number() + ".keys";
    write(name, frames.isEmpty() ? new byte[0] : encode(frames));
  }

  /** The frames of a run that have keys. A file that is damaged or gone has none. */
  public List<KeyedFrame> frames(Run run) {
    byte[] bytes = read(run.file());
    int length = bytes.length - Integer.BYTES;
    ByteBuffer content = SegmentFormat.littleEndian(bytes);
    if (length <= 0 || content.getInt(length) != SegmentFormat.checksum(bytes)) {
      if (bytes.length > 0) {
        LOG.warn("{} is damaged, so its rows would be stored again if they were sent.", run.file());
      }
      return List.of();
    }
    List<KeyedFrame> frames = new ArrayList<>();
    while (content.position() < length) {
      SegmentId id = new SegmentId(run.first().writer(), content.getLong());
      frames.add(new KeyedFrame(id, content.getLong(), FrameKeys.read(content).orElseThrow()));
    }
    return frames;
  }

  /** How far the lane's keys are forgotten. */
  public Frontier fence() throws IOException {
    return fence(fenceFiles());
  }

  void addFence(Frontier fence) throws IOException {
    List<Path> earlier = fenceFiles();
    write(UUID.randomUUID() + FENCE, fence.orLater(fence(earlier)).toString().getBytes(UTF_8));
    for (Path file : earlier) {
      disk.delete(file);
    }
  }

  public List<Path> fenceFiles() throws IOException {
    return Wal.list(
        directory(),
        name -> Optional.of(name).filter(it -> it.endsWith(FENCE)).map(directory()::resolve));
  }

  private Frontier fence(List<Path> files) throws IOException {
    Frontier fence = Frontier.START;
    for (Path file : files) {
      try {
        fence = fence.orLater(Frontier.parse(Files.readString(file)));
      } catch (NoSuchFileException replaced) {
        return fence();
      }
    }
    return fence;
  }

  /** Any number of processes may write one name at once. */
  private void write(String name, byte[] content) throws IOException {
    if (!Files.isDirectory(directory())) {
      disk.ensureDirectories(lane, DIRECTORY);
    }
    Path draft = directory().resolve(UUID.randomUUID() + DamagedSegments.DRAFT_SUFFIX);
    try {
      disk.write(draft, 0, ByteBuffer.wrap(content));
      disk.sync(draft);
      disk.move(draft, directory().resolve(name));
    } catch (IOException e) {
      disk.delete(draft);
      throw e;
    }
    disk.syncDirectory(directory());
  }

  private Optional<Run> parse(String name) {
    Matcher run = RUN.matcher(name);
    if (!run.matches()) {
      return Optional.empty();
    }
    WriterId writer = new WriterId(run.group(1));
    return Optional.of(
        new Run(
            new SegmentId(writer, Long.parseLong(run.group(2))),
            new SegmentId(writer, Long.parseLong(run.group(3))),
            directory().resolve(name)));
  }

  private static byte[] encode(List<KeyedFrame> frames) {
    int length = frames.stream().mapToInt(frame -> 2 * Long.BYTES + frame.keys().bytes()).sum();
    byte[] bytes = new byte[length + Integer.BYTES];
    ByteBuffer content = SegmentFormat.littleEndian(bytes);
    for (KeyedFrame frame : frames) {
      content.putLong(frame.place().segment().number()).putLong(frame.place().position());
      frame.keys().writeTo(content);
    }
    content.putInt(SegmentFormat.checksum(bytes));
    return bytes;
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (NoSuchFileException expired) {
      return new byte[0];
    } catch (IOException e) {
      LOG.warn("Cannot read the keys in {}: {}", file, e.toString());
      return new byte[0];
    }
  }
}
