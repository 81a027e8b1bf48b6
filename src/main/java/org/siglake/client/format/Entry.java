package org.siglake.client.format;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;

/**
 * A line of a text log, with the lines that continue it, such as a stack trace. Not thread-safe.
 */
final class Entry {
  /** One that has grown to this size takes no more lines, so that memory stays bounded. */
  private static final int MAX_CHARS = 1 << 20;

  /** The lines of one entry reach a container's runtime together. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  /** Lines that only a stack trace has: of the JVM, .NET, Node, Python, Go, PHP and Ruby. */
  private static final Pattern FRAME =
      Pattern.compile(
          """
          \\s++at\\ | \\s*+(?: at\\ \\S+\\(.*\\)$ | File\\ " | \\.\\.\\.\\ \\d+\\ | ---> | ---\\ End\\ of
            | Caused\\ by | Suppressed: | Traceback\\ \\( | During\\ handling | The\\ above\\ exception
            | goroutine\\ \\d+\\ \\[ | created\\ by\\ | Stack\\ trace: | \\[(?:stacktrace|previous\\ exception)]
            | \\#\\d+\\ +(?:/|[A-Z]:|\\{main}|\\[internal|0x) | (?:from\\ )?[^\\s:]++:\\d+:in\\ )
          """,
          Pattern.COMMENTS);

  /** What may follow a frame: the exception that ends Python's, a call of Go, a closing brace. */
  private static final Pattern AFTER_FRAME =
      Pattern.compile("[\\w.$]{0,200}(?:Error|Exception)\\b|[^\\s(]++\\(.*\\)$|\"?}");

  /** A time that cannot be read, as with a month in another language, still begins an entry. */
  private static final Pattern LIKE_A_TIME =
      Pattern.compile(
          "[\\[(]?(\\p{L}{2,4}[.,]? +){0,2}\\d[\\d./-]{0,9}+,? +(\\p{L}{3,9}\\.? +)?(\\d+,? +)?\\d\\d?:\\d\\d:\\d\\d\\b.");

  private static final Pattern TROUBLE = Pattern.compile("ERROR|SEVERE|CRITICAL|EMERG|FATAL|PANIC");

  private final Line first;
  private final TextLayout layout;
  private final StringBuilder rest = new StringBuilder(0);
  private final Map<String, String> fields;
  private final @Nullable Instant nearby;
  private @Nullable Instant time;
  private @Nullable String level;
  private boolean afterFrame;
  private boolean full;

  /** Whether its writer gave it a time, as a container does to every line. */
  private boolean timed;

  /** Takes the line's time, that of the last line that had one, and the entry before. */
  Entry(
      LineParser.Parsed line,
      @Nullable Instant time,
      @Nullable Instant nearby,
      @Nullable Entry above) {
    this.first = line.line();
    this.layout = line.layout();
    this.fields = new LinkedHashMap<>(first.envelope().fields());
    this.timed = (line.own() != null && time != null) || (above != null && above.full);
    this.time = time;
    this.nearby = nearby;
    this.level = layout.readHeader(line.content(), line.own(), fields);
  }

  static boolean isFrame(String content) {
    return FRAME.matcher(content).lookingAt();
  }

  /** Returns false if the line does not belong to it, or there is no room. */
  boolean join(LineParser.Parsed line, @Nullable Instant at) {
    String text = line.line().text();
    boolean hasTime = line.own() != null && at != null;
    boolean belongs =
        layout.hasOpener()
            ? !layout.opensEntry(line.content()) && !(hasTime && timed)
            : !hasTime && !line.line().envelope().isRecord() && isContinuedBy(line.content());
    belongs &= at == null || time == null || !at.minus(LONGEST_PAUSE).isAfter(time);
    full = belongs && first.text().length() + rest.length() + text.length() >= MAX_CHARS;
    if (!belongs || full) {
      return false;
    }
    // java.util.logging has the level below the time.
    level = level == null && rest.isEmpty() ? LevelFinder.ofLabel(line.content()) : level;
    afterFrame = TextLayout.isIndented(line.content()) || isFrame(line.content());
    timed |= hasTime;
    time = time == null ? at : time;
    rest.append('\n').append(text);
    return true;
  }

  private boolean isContinuedBy(String content) {
    if (LIKE_A_TIME.matcher(content).lookingAt()) {
      return false;
    }
    return (timed && (layout.joinsLines() || (level != null && TROUBLE.matcher(level).matches())))
        || (TextLayout.isIndented(content) && (timed || level != null || !rest.isEmpty()))
        || isFrame(content)
        || (afterFrame && AFTER_FRAME.matcher(content).lookingAt());
  }

  /** Its own time, or else the one that the function makes of a time nearby. */
  Instant timeOr(Function<@Nullable Instant, Instant> standIn) {
    return time == null ? standIn.apply(nearby) : time;
  }

  Line first() {
    return first;
  }

  String text() {
    return rest.isEmpty() ? first.text() : first.text() + rest;
  }

  String sourcetype() {
    return layout.sourcetype();
  }

  @Nullable String level() {
    return level;
  }

  /** Values as JSON. */
  Map<String, String> fields() {
    return fields;
  }
}
