package org.siglake.logql.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.text.GoStrings;

/** Go's {@code print} and {@code printf}. A verb that does not fit its value is a failure. */
final class GoFormat {
  private static final Pattern VERB =
      Pattern.compile("%([-+0 #]*+)(\\d{1,5})?(?:\\.(\\d{0,3}))?(.?)");

  private GoFormat() {}

  /** With a space between two values that are not texts. */
  static String print(List<@Nullable Object> values) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      boolean apart =
          i > 0 && !(values.get(i) instanceof String) && !(values.get(i - 1) instanceof String);
      Rendering.requireRoom(
          text.append(apart ? " " : "").append(GoValues.print(values.get(i))).length());
    }
    return text.toString();
  }

  static String printf(String format, List<@Nullable Object> values) {
    Iterator<@Nullable Object> rest = values.iterator();
    StringBuilder text = new StringBuilder();
    Matcher verb = VERB.matcher(format);
    int copied = 0;
    for (; verb.find(); copied = verb.end()) {
      text.append(format, copied, verb.start());
      if (!verb.group(4).equals("%") && !rest.hasNext()) {
        throw new TemplateException("printf: %s has no value".formatted(verb.group()));
      }
      Rendering.requireRoom(
          text.append(verb.group(4).equals("%") ? "%" : format(verb, rest.next())).length());
    }
    return text.append(format, copied, format.length()).toString();
  }

  private static String format(Matcher verb, @Nullable Object value) {
    String letter = verb.group(4);
    String flags = verb.group(1);
    if ((value instanceof Long && letter.matches("[dxXo]"))
        || (value instanceof Double && letter.matches("[feE]"))) {
      return String.format(Locale.ROOT, verb.group(), value);
    }
    String text = GoValues.print(value);
    if (value instanceof String && verb.group(3) != null) {
      int most = Integer.parseInt("0" + verb.group(3));
      text =
          text.codePointCount(0, text.length()) > most ? TextFunctions.alignLeft(text, most) : text;
    }
    if (value instanceof String && letter.matches("[qx]")) {
      text =
          letter.equals("q")
              ? GoStrings.quote(text)
              : HexFormat.of().formatHex(text.getBytes(UTF_8));
    } else if (!letter.equals("v")
        && !letter.equals(value instanceof Boolean ? "t" : value instanceof Number ? "g" : "s")) {
      throw new TemplateException("printf: %s does not fit %s".formatted(verb.group(), text));
    }
    int missing =
        Integer.parseInt(requireNonNullElse(verb.group(2), "0"))
            - text.codePointCount(0, text.length());
    String padding =
        (flags.contains("0") && !flags.contains("-") ? "0" : " ").repeat(Math.max(0, missing));
    return flags.contains("-") ? text + padding : padding + text;
  }
}
