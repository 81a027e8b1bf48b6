package org.siglake.client.format;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeFinder;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.Timeline;

/** Makes the rows of one log from its lines. Implementations are not thread-safe. */
public interface LogFormat {
  static boolean isNdjson(List<Line> sample) {
    return JsonLog.recognises(sample);
  }

  /**
   * Reads one JSON object on each line.
   *
   * @throws IOException if the first lines show that the times or the text would be lost
   */
  static LogFormat ndjson(
      List<Line> sample, TimeOptions time, Destination destination, Timeline timeline)
      throws IOException {
    return new JsonLog(sample, time, destination, timeline);
  }

  /**
   * Reads plain text.
   *
   * @throws IOException if the first lines show that the times or the text would be lost
   */
  static LogFormat text(
      List<Line> sample, TimeOptions time, Destination destination, Timeline timeline)
      throws IOException {
    if (!time.fields().isEmpty()) {
      throw new IOException(
          "It is plain text, which has no fields for --time-field. If it is a table, give --format csv.");
    }
    TextLayout layout = new TextLayout(sample, new TimeFinder(time.pattern()));
    List<String> untimed =
        sample.stream().filter(line -> layout.timeOf(line) == null).map(Line::text).toList();
    TimeChecks.requireReadable(untimed, sample.size(), time);
    return new TextLog(layout, destination, timeline);
  }

  /** The time of a line, for a look ahead: it makes no row. */
  @Nullable LogTime timeOf(Line line);

  void accept(Line line);

  /** Sends the row that was still waiting for more lines. */
  default void finish() {}

  /** What the user should know about the way the lines became rows. */
  List<String> notes();
}
