package org.siglake.saved;

import org.jspecify.annotations.Nullable;

/** What a user wrote down to keep. It is stored as JSON. */
public interface Definition {

  /** The table or the pattern that it is about, or null if it may name any, as SQL does. */
  @Nullable String index();

  /** What it asks, in its own language. */
  String query();
}
