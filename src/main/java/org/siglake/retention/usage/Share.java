package org.siglake.retention.usage;

import org.jspecify.annotations.Nullable;
import org.siglake.mapping.TableId;

/** The part that a file belongs to, and the table whose it is, if any. */
record Share(Part part, @Nullable TableId table) {
  static Share of(Part part) {
    return new Share(part, null);
  }
}
