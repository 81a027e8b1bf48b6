package org.siglake.wal;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.siglake.mapping.EncodedRows;

/** Reads a segment's frames in order, wherever the file moves meanwhile. Not thread-safe. */
public final class SegmentReader implements Closeable {

  private final RandomAccessFile file;
  private final Path path;
  private long position = SegmentFormat.HEADER_BYTES;

  SegmentReader(Path path) throws FileNotFoundException {
    this.file = new RandomAccessFile(path.toFile(), "r");
    this.path = path;
  }

  /** Where the next frame starts. */
  public long position() {
    return position;
  }

  /** Goes to a place that {@link #position} has named before. */
  public void seek(long framePosition) {
    position = framePosition;
  }

  /**
   * Reads the next frame, and more while they are small, but none that starts at or past an end.
   */
  public List<EncodedRows> nextBatch(long end) throws IOException {
    List<EncodedRows> frames = new ArrayList<>();
    long start = position;
    int rows = 0;
    do {
      EncodedRows frame = next();
      frames.add(frame);
      rows += frame.count();
    } while (position < end && !EncodedRows.fillsBatch(rows, position - start));
    return frames;
  }

  private EncodedRows next() throws IOException {
    return tryNext()
        .orElseThrow(
            () ->
                new UnreadableSegmentException(
                    path, "the frame at byte " + position + " is cut short or damaged"));
  }

  /**
   * Sums up the frames of an active segment as far as they are intact. No sync can have covered one
   * that is not, nor any after it.
   *
   * @return nothing if there is no such frame
   */
  Optional<SegmentSummary> scan() throws IOException {
    Instant created =
        SegmentFormat.readHeader(file, path).map(SegmentSummary::created).orElse(Instant.EPOCH);
    SegmentSummary intact = SegmentSummary.empty(created);
    for (var frame = tryNext(); frame.isPresent(); frame = tryNext()) {
      intact = intact.plus(frame.get());
    }
    return Optional.of(intact).filter(summary -> summary.rows() > 0);
  }

  private Optional<EncodedRows> tryNext() throws IOException {
    Optional<EncodedRows> frame = SegmentFormat.readFrame(file, position, file.length());
    if (frame.isPresent()) {
      position += SegmentFormat.FRAME_HEADER_BYTES + frame.get().arrow().length;
    }
    return frame;
  }

  SegmentSummary header() throws IOException {
    return SegmentFormat.readHeader(file, path)
        .orElseThrow(() -> new UnreadableSegmentException(path, "its header is damaged"));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
