package org.siglake.client.format;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.Timeline;

/** Makes the rows of one log from its lines. Implementations are not thread-safe. */
public interface LogFormat {
  /**
   * Tells the format from the first lines.
   *
   * @throws IOException if they are in a form that would be misread line by line
   */
  static LogFormat detect(List<Line> sample, Destination destination, Timeline timeline)
      throws IOException {
    return JsonLog.recognises(sample)
        ? new JsonLog(destination, timeline)
        : new TextLog(TextLayout.of(sample), destination, timeline);
  }

  /** The time of a line, for a look ahead: it makes no row. */
  @Nullable LogTime timeOf(Line line);

  void accept(Line line);

  /** Sends the row that was still waiting for more lines. */
  default void finish() {}

  /** What the user should know about the way the lines became rows. */
  List<String> notes();

  /** Where the rows of a log go, and what their {@code source} is. */
  record Destination(DocumentShape shape, String source, RowSink rows) {}
}
