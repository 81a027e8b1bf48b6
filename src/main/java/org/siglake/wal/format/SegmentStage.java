package org.siglake.wal.format;

import java.util.List;
import java.util.Locale;

/** The directories of a lane, in the order in which a segment passes through them. */
public enum SegmentStage {
  ACTIVE,
  SEALED,
  PROCESSING,
  COMMITTED;

  public static final List<SegmentStage> UNCOMMITTED = List.of(ACTIVE, SEALED, PROCESSING);
  public static final List<SegmentStage> AFTER_SEALING = List.of(SEALED, PROCESSING, COMMITTED);

  public String directoryName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
