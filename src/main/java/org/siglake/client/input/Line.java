package org.siglake.client.input;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.tokenizer.EscapeSequences;

/**
 * A line of a log that is not blank, or a record that a container has written as one.
 *
 * @param number where it starts, as an editor counts: from 1, blank lines included
 * @param fault why it cannot be imported, if it cannot
 */
public record Line(long number, String text, Envelope envelope, @Nullable String fault) {
  public static final int MAX_CHARS = 16 << 20;
  public static final String TOO_LONG = "It is longer than 16 MiB.";

  /**
   * What a container says of a line.
   *
   * @param start the length of a prefix that stays in the text, but is the container's
   * @param stream who wrote it. Only lines of one stream make an entry together.
   * @param fields values as JSON, by their keys
   */
  public record Envelope(
      int start,
      String stream,
      @Nullable String service,
      @Nullable String time,
      Map<String, String> fields) {
    public static final Envelope NONE = of(null, Map.of());

    /** Whether its line is a record with fields, and no part of what somebody wrote. */
    public boolean isRecord() {
      return stream.isEmpty() && !fields.isEmpty();
    }

    public static Envelope of(@Nullable String time, Map<String, String> fields) {
      return new Envelope(0, "", null, time, fields);
    }
  }

  public static Line of(long number, String text, Envelope envelope) {
    return text.length() > MAX_CHARS
        ? refused(number, TOO_LONG)
        : new Line(number, text, envelope, null);
  }

  public static Line refused(long number, String fault) {
    return new Line(number, "", Envelope.NONE, fault);
  }

  /** What its writer wrote, as a terminal shows it. */
  public String content() {
    String content = text.substring(envelope.start());
    return content.indexOf(EscapeSequences.ESCAPE) < 0 ? content : EscapeSequences.strip(content);
  }
}
