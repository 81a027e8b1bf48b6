package org.siglake.client.format;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;

/** Makes the rows of one log from its lines. Implementations are not thread-safe. */
public interface LogFormat {
  /** The time of a line, for a look ahead: it makes no row. */
  @Nullable LogTime timeOf(Line line);

  void accept(Line line);

  /** Sends the row that was still waiting for more lines. */
  default void finish() {}

  /** What the user should know about the way the lines became rows. */
  List<String> notes();
}
