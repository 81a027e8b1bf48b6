package org.siglake.client.time;

import org.jspecify.annotations.Nullable;

/** One way to take a whole value for a time. */
public interface TimeReading {
  /** The time that the value is, or null if it is none in this reading. */
  @Nullable LogTime read(String value);
}
