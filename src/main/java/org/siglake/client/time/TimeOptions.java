package org.siglake.client.time;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about the times of a file.
 *
 * @param fields whose values, joined by spaces, are the time; none if they are to be found
 */
public record TimeOptions(List<String> fields, @Nullable TimePattern pattern) {
  public static final TimeOptions NONE = new TimeOptions(List.of(), null);
}
