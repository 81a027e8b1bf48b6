package org.siglake.wal.write;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.siglake.wal.Lane;
import org.siglake.wal.SegmentFile;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.SegmentSummary;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Seals the active segments of writers that have died. Any process may run it, at any time. */
public record WalRecovery(Wal wal, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(WalRecovery.class);

  public void run() throws IOException {
    wal.createRoot();
    Set<WriterId> writers = new HashSet<>(wal.writersWithLockFiles());
    for (Lane lane : wal.lanes()) {
      wal.list(lane, SegmentStage.ACTIVE).forEach(id -> writers.add(id.writer()));
    }
    for (WriterId writer : writers) {
      Optional<Closeable> lockOfTheDead = wal.disk().tryLock(wal.lockFile(writer));
      if (lockOfTheDead.isPresent()) {
        try {
          recover(writer);
        } finally {
          lockOfTheDead.get().close();
        }
      }
    }
  }

  private void recover(WriterId writer) throws IOException {
    boolean complete = true;
    // List again, now under the lock: the writer may have gone on since the first look.
    for (Lane lane : wal.lanes()) {
      for (SegmentId id : wal.list(lane, SegmentStage.ACTIVE)) {
        try {
          if (id.writer().equals(writer)) {
            recover(lane, id);
          }
        } catch (IOException e) {
          complete = false;
          LOG.error("Cannot recover segment {} of {}; it is kept: {}", id, lane, e.getMessage());
        }
      }
    }
    if (complete) {
      wal.disk().delete(wal.lockFile(writer));
    }
  }

  private void recover(Lane lane, SegmentId id) throws IOException {
    Path path = wal.path(lane, SegmentStage.ACTIVE, id);
    SegmentSummary kept;
    try (SegmentFile file = new SegmentFile(lane, id, path)) {
      // A damaged frame stays, for the drain to set the segment aside and record the loss.
      kept =
          file.withDamagedEnd(file.scan().orElseGet(() -> SegmentSummary.empty(clock.instant())));
      if (Files.size(path) > kept.length()) {
        saveTail(lane, id, file, kept.length());
        wal.disk().truncate(path, kept.length());
      }
    }
    wal.disk().write(path, 0, SegmentFormat.header(kept));
    wal.disk().sync(path);
    wal.disk().syncDirectory(wal.directory(lane, SegmentStage.ACTIVE));
    wal.move(lane, id, SegmentStage.ACTIVE, SegmentStage.SEALED);
  }

  /** It is all but always a write that the crash cut short. But it could be damage. */
  private void saveTail(Lane lane, SegmentId id, SegmentFile file, long start) {
    try {
      Path directory = wal.createDamagedDirectory(lane);
      Path tail = directory.resolve(id.fileName() + Wal.TAIL_SUFFIX);
      file.copy(start, wal.disk(), tail);
      wal.disk().syncDirectory(directory);
      LOG.warn("Segment {} of {} ends in unreadable bytes, now in {}", id, lane, tail);
    } catch (IOException e) {
      // The disk may be full, which is no reason to hold the intact rows back.
      LOG.warn("Dropping the unreadable end of segment {} of {}: {}", id, lane, e.toString());
    }
  }
}
