package org.siglake.wal.dedup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.wal.Frontier;
import org.siglake.wal.KeyedFrame;
import org.siglake.wal.Lane;
import org.siglake.wal.ReleasedSegments;
import org.siglake.wal.SegmentFile;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;

/**
 * Tells from the disk whether a sealed frame was really stored. Memory cannot: a failed sync
 * withdraws a frame, and damage destroys one. It remembers its answers, so use one for one
 * decision. Not thread-safe.
 */
final class FrameVerifier {
  private final Wal wal;
  private final Lane lane;
  private final Map<KeyedFrame.Place, Boolean> answers = new HashMap<>();
  private final Set<Path> runsRead = new HashSet<>();

  private @Nullable Frontier fence;

  FrameVerifier(Wal wal, Lane lane) {
    this.wal = wal;
    this.lane = lane;
  }

  /** Whether the frame's index has been deleted since, or has lost rows that may be sent again. */
  boolean isForgotten(KeyedFrame.Place place) throws IOException {
    fence = fence == null ? new ReleasedSegments(wal, lane).fence() : fence;
    return fence.hasPassed(place.segment(), place.position());
  }

  boolean has(KeyedFrame.Place place) throws IOException {
    if (!answers.containsKey(place)) {
      try (SegmentFile file = wal.openSealed(lane, place.segment())) {
        answers.put(place, file.frame(place.position()).isPresent());
      } catch (UnreadableSegmentException gone) {
        readReleased(place.segment());
      } catch (IOException e) {
        // To store a row twice is better than to stop its lane over a file that no table needs.
        if (!wal.isCommitted(lane, place.segment())) {
          throw e;
        }
      }
    }
    return answers.computeIfAbsent(place, absent -> false);
  }

  private void readReleased(SegmentId id) throws IOException {
    ReleasedSegments released = new ReleasedSegments(wal, lane);
    for (ReleasedSegments.Run run : released.runs()) {
      if (run.spans(id) && runsRead.add(run.file())) {
        released.frames(run).forEach(frame -> answers.put(frame.place(), true));
      }
    }
  }
}
