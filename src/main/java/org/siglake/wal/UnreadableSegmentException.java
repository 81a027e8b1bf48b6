package org.siglake.wal;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A segment is missing, damaged, or of a version that this release does not know. It is left as it
 * is.
 */
public final class UnreadableSegmentException extends IOException {
  private static final long serialVersionUID = 1L;

  UnreadableSegmentException(Path file, String problem) {
    super("Cannot read WAL segment %s: %s.".formatted(file, problem));
  }
}
