package org.siglake.wal;

import java.io.IOException;
import org.siglake.wal.format.SegmentId;

/**
 * A segment is missing, of a version that this release does not know, or damaged in a frame that
 * was taken to be intact. The message names no path outside the WAL, so a tenant may see it.
 */
public final class UnreadableSegmentException extends IOException {

  private final String problem;

  UnreadableSegmentException(Lane lane, SegmentId id, String problem) {
    super("WAL segment %s of %s %s.".formatted(id, lane, problem));
    this.problem = problem;
  }

  /** The message without its subject. */
  public String problem() {
    return problem;
  }
}
