package org.siglake.ingest.redact;

import static org.siglake.ingest.redact.LooseJson.charAt;
import static org.siglake.ingest.redact.LooseJson.skipSpace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.siglake.json.JsonText;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.JournaldText;
import org.siglake.mapping.sender.SenderKeys;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * One pass that applies the rules to the JSON in a text, and leaves the rest letter for letter. It
 * is no parser, since a log line may hold JSON after a prefix, cut short, or one line of many. What
 * a string is follows from what comes after it. Not thread-safe.
 */
final class RedactionPass {
  /** How often JSON may lie in a string of JSON. What is escaped more often is hidden unread. */
  private static final int MAX_LEVEL = 8;

  /** Bounds the memory that a text of nothing but brackets takes. */
  private static final int MAX_DEPTH = 4096;

  private static final Pattern TIME = Pattern.compile("[-+0-9.:eETZ ]{1,40}");

  /** A date, or an epoch number up to 2039. No card number begins as those do. */
  private static final Pattern EVIDENT_TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d[T ]|(1\\d|2[01])\\d{8}|1\\.\\d+[eE])[-+0-9.:Z ]{0,30}");

  /**
   * What counts as a time under each key. Epoch times look like card numbers, and a row must not
   * lose its time to such a pattern.
   */
  private static final Map<String, Pattern> TIMES = times();

  private static final Set<String> WORDS = Set.of("true", "false", "null");

  private final Masks masks;
  private final String text;
  private final int level;
  private final Deque<FieldPath> outer = new ArrayDeque<>();
  private final StringBuilder out = new StringBuilder(0);
  private FieldPath container;
  private FieldPath value;
  private String key = "";

  /** The text up to here has been dealt with in {@link #out}. */
  private int copied;

  private RedactionPass(Masks masks, String text, FieldPath path, int level) {
    this.masks = masks;
    this.text = text;
    this.level = level;
    this.container = path;
    this.value = path;
  }

  /** Valid JSON stays valid. */
  static String json(Masks masks, String json, FieldPath path) {
    return new RedactionPass(masks, json, path, 0).run();
  }

  static String text(Masks masks, String text, FieldPath path) {
    return text(masks, text, path, 1);
  }

  private static String text(Masks masks, String original, FieldPath path, int level) {
    String text = OtherQuotes.hide(original, path);
    if (text.indexOf('"') < 0) {
      return masks.apply(text);
    }
    return level > MAX_LEVEL
        ? Masks.MARKER
        : masks.apply(new RedactionPass(masks, text, path, level).run());
  }

  private String run() {
    for (int at = 0; at < text.length(); ) {
      at =
          switch (text.charAt(at)) {
            case '"' -> string(at, at + 1);
            case '\\' -> backslashes(at);
            case '{' -> open(at);
            case '[' -> array(at);
            case '}', ']' -> close(at);
            case '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9' -> number(at);
            default -> at + 1;
          };
    }
    return copied == 0 ? text : out.append(text, copied, text.length()).toString();
  }

  // Each of these takes where something starts, and returns where to go on.

  /** The mapping makes a text of journald's bytes, so the rules must see that text. */
  private int array(int start) {
    if (level > 0 || outer.size() != 1 || !key.equals(JournaldText.KEY)) {
      return open(start);
    }
    int end = LooseJson.valueEnd(text, start);
    String message = JournaldText.decode(text.substring(start, end)).orElse(null);
    if (message == null) {
      return open(start);
    }
    String redacted = text(masks, message, value, level + 1);
    if (!redacted.equals(message)) {
      cut(start, end);
      JsonStringEncoder.getInstance().quoteAsString(redacted, out.append('"'));
      out.append('"');
    }
    return end;
  }

  private int open(int start) {
    if (outer.size() == MAX_DEPTH) {
      outer.removeLast();
    }
    outer.push(container);
    container = value;
    return start + 1;
  }

  private int close(int start) {
    container = outer.isEmpty() ? container : outer.pop();
    value = container;
    return start + 1;
  }

  /** Escaped JSON may have its opening quote on another line, or nowhere. */
  private int backslashes(int start) {
    int end = start;
    while (charAt(text, end) == '\\') {
      end++;
    }
    return charAt(text, end) == '"' && (end - start) % 2 == 1 ? string(start, start) : end;
  }

  private int string(int start, int inside) {
    int end = LooseJson.closingQuote(text, inside);
    int after = skipSpace(text, end + 1);
    String content = JsonText.unescape(text.substring(inside, end));
    if (charAt(text, after) == ':') {
      FieldPath member = container.child(content);
      if (member.isDropped()) {
        return drop(start, skipSpace(text, after + 1));
      }
      key = content;
      value = member;
    }
    // Unless JSON goes on after it, the first quote may be a stray one, and the second open a key.
    boolean doubtful = after < text.length() && ":,}]".indexOf(text.charAt(after)) < 0;
    if (doubtful && content.indexOf('"') < 0) {
      return inside;
    }
    String redacted = isRowsTime(content) ? content : text(masks, content, value, level + 1);
    if (!redacted.equals(content)) {
      cut(inside, end);
      JsonStringEncoder.getInstance().quoteAsString(redacted, out);
    }
    return doubtful ? end : end + 1;
  }

  /** Within a text the masks see numbers anyway, with all that is around them. */
  private int number(int start) {
    if (level > 0) {
      return start + 1;
    }
    int end = LooseJson.wordEnd(text, start);
    String digits = text.substring(start, end);
    String masked = isRowsTime(digits) ? digits : masks.apply(digits);
    if (!masked.equals(digits)) {
      cut(start, end);
      out.append('"').append(masked).append('"');
    }
    return end;
  }

  /** A bare word may be the secret, or prose, whose reader must see that something is missing. */
  private int drop(int start, int valueStart) {
    int end = LooseJson.valueEnd(text, valueStart);
    if (!Character.isLetter(charAt(text, valueStart))
        || WORDS.contains(text.substring(valueStart, end))) {
      return dropMember(start, end);
    }
    cut(valueStart, end);
    out.append(Masks.MARKER);
    return end;
  }

  /** One comma goes with it: the one after, or else the one before. */
  private int dropMember(int start, int end) {
    int after = skipSpace(text, end);
    if (charAt(text, after) == ',') {
      cut(start, skipSpace(text, after + 1));
      return copied;
    }
    cut(start, end);
    int last = out.length() - 1;
    while (last >= 0 && Character.isWhitespace(out.charAt(last))) {
      last--;
    }
    out.setLength(last >= 0 && out.charAt(last) == ',' ? last : last + 1);
    return end;
  }

  private boolean isRowsTime(String scalar) {
    return level == 0
        && outer.size() == 1
        && TIMES.containsKey(key)
        && TIMES.get(key).matcher(scalar).matches();
  }

  private static Map<String, Pattern> times() {
    Map<String, Pattern> times = new HashMap<>(Map.of(DocMapping.TIMESTAMP_NS, TIME));
    SenderKeys.TIME.forEach(key -> times.put(key.path(), key.isAlias() ? TIME : EVIDENT_TIME));
    return times;
  }

  private void cut(int start, int end) {
    out.append(text, copied, start);
    copied = end;
  }
}
