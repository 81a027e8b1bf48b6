package org.siglake.wal;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import org.siglake.mapping.TimeRange;
import org.siglake.storage.Disk;
import org.siglake.wal.format.Frame;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentSummary;

/** An open segment, wherever it moves meanwhile. Not thread-safe. */
public final class SegmentFile implements Closeable {
  private static final int CHUNK_BYTES = 1024 * 1024;

  private final Lane lane;
  private final SegmentId id;
  private final Path path;
  private final RandomAccessFile file;

  public SegmentFile(Lane lane, SegmentId id, Path path) throws FileNotFoundException {
    this.lane = lane;
    this.id = id;
    this.path = path;
    this.file = new RandomAccessFile(path.toFile(), "r");
  }

  /** Where it was when it was opened. */
  Path path() {
    return path;
  }

  long length() throws IOException {
    return file.length();
  }

  public Optional<Frame> frame(long position) throws IOException {
    return SegmentFormat.readFrame(file, position, file.length());
  }

  /** Where the first intact frame after a damaged one starts, or a position past any segment. */
  long nextIntactFrame(long damaged) throws IOException {
    return Salvage.of(file, header()).frames().stream()
        .mapToLong(Salvage.Intact::start)
        .filter(start -> start > damaged)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** A sealed segment by its header, unless that or the file's length shows damage. */
  Segment describe() throws IOException {
    Optional<SegmentSummary> header = header();
    return header.isPresent() && header.get().length() == file.length()
        ? new Segment(lane, id, header.get())
        : verify();
  }

  /** A sealed segment, with every frame read. */
  Segment verify() throws IOException {
    Salvage salvage = Salvage.of(file, header());
    Instant created =
        salvage
            .header()
            .map(SegmentSummary::created)
            .orElseGet(() -> Instant.ofEpochMilli(path.toFile().lastModified()));
    return salvage.isWhole()
        ? new Segment(lane, id, salvage.header().orElseThrow())
        : Segment.salvaged(lane, id, salvage, created);
  }

  /** Sums up an active segment as far as its last intact frame, if it has one. */
  public Optional<SegmentSummary> scan() throws IOException {
    Instant created = created();
    return Optional.of(Salvage.of(file, Optional.empty()).summary(created))
        .filter(summary -> summary.rows() > 0);
  }

  /** Adds to a summary the frames that follow it, as far as the first that is not whole. */
  SegmentSummary follow(SegmentSummary earlier) throws IOException {
    long size = file.length();
    // A writer cuts off the frames that it could not sync.
    SegmentSummary summary =
        earlier.length() > size ? SegmentSummary.empty(earlier.created()) : earlier;
    while (true) {
      Optional<Frame> frame = SegmentFormat.readFrame(file, summary.length(), size);
      if (frame.isEmpty()) {
        return summary;
      }
      summary = summary.plus(frame.get().rows(), frame.get().length());
    }
  }

  /** An active segment with its damaged frames, and without a last one that is only cut short. */
  SegmentSummary withDamage() throws IOException {
    return withDamagedEnd(scan().orElse(SegmentSummary.empty(created())));
  }

  /** What an active segment holds, given its intact part: any frame that is there in full. */
  public SegmentSummary withDamagedEnd(SegmentSummary intact) throws IOException {
    OptionalInt rows = SegmentFormat.rowsOfDamagedLastFrame(file, intact.length());
    // A live writer may have finished the frame since the scan.
    return rows.isEmpty() || frame(intact.length()).isPresent()
        ? intact
        : new SegmentSummary(
            intact.created(),
            file.length(),
            intact.rows() + rows.getAsInt(),
            TimeRange.ALL,
            false,
            intact.keyed(),
            intact.savedBytes());
  }

  /** See {@link SegmentSummary#plainLength}. Only an active or a damaged one is read through. */
  long plainLength() throws IOException {
    long length = file.length();
    Optional<SegmentSummary> sealed =
        SegmentFormat.readHeader(file).filter(it -> it.length() == length);
    return sealed.isPresent()
        ? sealed.get().plainLength()
        : Math.max(length, Salvage.of(file, Optional.empty()).summary(Instant.EPOCH).plainLength());
  }

  Instant created() throws IOException {
    return header().map(SegmentSummary::created).orElse(Instant.EPOCH);
  }

  /** Writes all from a position on to a new file, and syncs that. */
  public void copy(long start, Disk disk, Path target) throws IOException {
    disk.write(target, 0);
    byte[] chunk = new byte[CHUNK_BYTES];
    long copied = 0;
    file.seek(start);
    for (int count = file.read(chunk); count > 0; count = file.read(chunk)) {
      disk.write(target, copied, ByteBuffer.wrap(chunk, 0, count));
      copied += count;
    }
    disk.sync(target);
  }

  private Optional<SegmentSummary> header() throws IOException {
    Optional<SegmentSummary> header = SegmentFormat.readHeader(file);
    OptionalInt version =
        header.isPresent() ? OptionalInt.empty() : SegmentFormat.unknownVersion(file);
    if (version.isPresent()) {
      throw new UnreadableSegmentException(
          lane,
          id,
          "has version %d, which only a newer release can read".formatted(version.getAsInt()));
    }
    return header;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
