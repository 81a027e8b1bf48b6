package org.siglake.wal;

import java.util.Locale;

/** The directories of a lane, in the order in which a segment passes through them. */
enum Stage {
  ACTIVE,
  SEALED,
  PROCESSING,
  COMMITTED;

  String directoryName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
