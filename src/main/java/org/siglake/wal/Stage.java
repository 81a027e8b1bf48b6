package org.siglake.wal;

import java.util.List;
import java.util.Locale;

/** The directories of a lane, in the order in which a segment passes through them. */
enum Stage {
  ACTIVE,
  SEALED,
  PROCESSING,
  COMMITTED;

  static final List<Stage> UNCOMMITTED = List.of(ACTIVE, SEALED, PROCESSING);
  static final List<Stage> AFTER_SEALING = List.of(SEALED, PROCESSING, COMMITTED);

  String directoryName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
