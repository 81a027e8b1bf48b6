package org.siglake.logql.template;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a template: its input, its variables and its text so far. Not thread-safe. */
public final class Rendering {
  /** Of the result, and of any value on the way to it. */
  static final int MAX_CHARS = 1 << 18;

  private static final int MAX_STEPS = 10_000;
  private static final int CHARS_OF_A_STEP = 64;

  final Map<String, String> labels;
  final String line;
  final long nanos;

  /** Each by the number of its declaration. */
  final Map<Integer, @Nullable Object> variables = new HashMap<>();

  private final StringBuilder text = new StringBuilder();
  private int steps;

  Rendering(Map<String, String> labels, String line, long nanos) {
    this.labels = labels;
    this.line = line;
    this.nanos = nanos;
  }

  static void requireRoom(long chars) {
    if (chars > MAX_CHARS) {
      throw new TemplateException("it makes a text of more than " + MAX_CHARS + " characters");
    }
  }

  void write(String more) {
    requireRoom((long) text.length() + more.length() - line.length());
    text.append(more);
  }

  /** Counts a call or a turn of a loop. */
  void step() {
    take(1);
  }

  /** Counts a function's result, unless it is no longer than the line. */
  @Nullable Object made(@Nullable Object value) {
    take(
        value instanceof String made
            ? Math.max(0, made.length() - line.length()) / CHARS_OF_A_STEP
            : 0);
    return value;
  }

  private void take(int more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw new TemplateException("it takes more than " + MAX_STEPS + " steps");
    }
  }

  String text() {
    return text.toString();
  }
}
