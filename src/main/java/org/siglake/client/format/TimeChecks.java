package org.siglake.client.format;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimeSurvey;

/** Stops the import of a log whose times would go unread, before any row is sent. */
final class TimeChecks {
  private static final Pattern NUMERIC_DATE =
      Pattern.compile(
          "\\[?((?:\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2,4},? +\\d{1,2}:\\d\\d(?::\\d\\d)?|\\d{6} \\d{6})"
              + "(?:[.,]\\d+)?(?: [AP]M\\b)?)");

  private TimeChecks() {}

  /**
   * @param untimed of each sampled line in which no time was found, the text where it would be
   * @param sampled the number of sampled lines
   */
  static void requireReadable(List<String> untimed, int sampled, TimeOptions options)
      throws IOException {
    if (sampled > 0 && untimed.size() == sampled && !options.equals(TimeOptions.NONE)) {
      String start = untimed.get(0).substring(0, Math.min(60, untimed.get(0).length()));
      throw new IOException(
          "Found no time in its first lines, the first of which has \"%s\". Check %s."
              .formatted(
                  start,
                  options.fields().isEmpty() ? "--time-format" : "--time-field and --time-format"));
    }
    TimeSurvey survey = new TimeSurvey(null);
    untimed.stream()
        .map(NUMERIC_DATE::matcher)
        .filter(Matcher::lookingAt)
        .forEach(date -> survey.add(date.group(1)));
    if (survey.times() > sampled - untimed.size() && 10 * survey.times() >= sampled) {
      throw new IOException("Its dates do not say which number is the day. " + survey.advice());
    }
  }
}
