package org.siglake.wal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;

/**
 * How much of a lane is not committed.
 *
 * @param bytes what its segments would take if they were not compressed
 * @param oldest when the oldest of them was last written to
 */
public record BacklogSize(long bytes, Instant oldest) {
  /** Nothing if all is committed. */
  public static Optional<BacklogSize> of(Wal wal, Lane lane) throws IOException {
    long bytes = 0;
    long oldest = Long.MAX_VALUE;
    for (SegmentStage stage : SegmentStage.UNCOMMITTED) {
      for (SegmentId id : wal.list(lane, stage)) {
        File file = wal.path(lane, stage, id).toFile();
        long modified = file.lastModified();
        // Both are 0 for a file that has just moved on.
        bytes += plainLength(lane, id, file.toPath());
        oldest = modified == 0 ? oldest : Math.min(oldest, modified);
      }
    }
    return oldest == Long.MAX_VALUE
        ? Optional.empty()
        : Optional.of(new BacklogSize(bytes, Instant.ofEpochMilli(oldest)));
  }

  /** A segment that cannot be read must not stop the measuring of other lanes. */
  private static long plainLength(Lane lane, SegmentId id, Path path) {
    try (SegmentFile file = new SegmentFile(lane, id, path)) {
      return file.plainLength();
    } catch (IOException unreadable) {
      return path.toFile().length();
    }
  }
}
