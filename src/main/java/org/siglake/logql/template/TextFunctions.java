package org.siglake.logql.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.siglake.logql.text.Regexes;

/** The functions of templates that take more than a line. None makes a text before it has room. */
final class TextFunctions {
  private static final Pattern WORD_START = Pattern.compile("(?:^|[^\\pL\\pN_])\\pL");

  private static final LoadingCache<String, Pattern> REGEXES =
      Caffeine.newBuilder().maximumSize(64).build(Regexes::compile);

  private TextFunctions() {}

  static String title(String text) {
    return replaceAll(WORD_START.pattern(), text, match -> match.group().toUpperCase(Locale.ROOT));
  }

  /** All of them, if the most is negative. */
  static String replace(String text, String old, String fresh, int most) {
    Iterable<String> pieces =
        old.isEmpty()
            ? Iterables.concat(
                List.of(""), Splitter.fixedLength(1).omitEmptyStrings().split(text), List.of(""))
            : Splitter.on(old).split(text);
    StringBuilder result = new StringBuilder();
    int gaps = 0;
    for (String piece : pieces) {
      result.append(gaps == 0 ? "" : most < 0 || gaps <= most ? fresh : old).append(piece);
      gaps++;
      Rendering.requireRoom(result.length());
    }
    return result.toString();
  }

  /** An empty match right after another is none, as in Go. */
  static String replaceAll(String regex, String text, Function<Matcher, String> replacement) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Matcher match = REGEXES.get(regex).matcher(text); match.find(); copied = match.end()) {
      if (match.end() > copied || match.end() == 0) {
        result.append(text, copied, match.start()).append(replacement.apply(match));
        Rendering.requireRoom(result.length());
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  static long count(String regex, String text) {
    long matches = 0;
    for (Matcher match = REGEXES.get(regex).matcher(text); match.find(); ) {
      matches++;
    }
    return matches;
  }

  static String repeat(String text, int times) {
    Rendering.requireRoom((long) text.length() * times);
    return text.repeat(times);
  }

  static String indent(String text, int spaces) {
    String margin = repeat(" ", spaces);
    return margin + replace(text, "\n", "\n" + margin, -1);
  }

  static String alignLeft(String text, int width) {
    int excess = text.codePointCount(0, text.length()) - width;
    return width < 0
        ? text
        : excess > 0
            ? text.substring(0, text.offsetByCodePoints(0, width))
            : text + repeat(" ", -excess);
  }

  static String alignRight(String text, int width) {
    int excess = text.codePointCount(0, text.length()) - width;
    return width < 0
        ? text
        : excess > 0
            ? text.substring(text.offsetByCodePoints(0, excess))
            : repeat(" ", -excess) + text;
  }

  static String withoutPrefix(String text, String prefix) {
    return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
  }

  static String withoutSuffix(String text, String suffix) {
    return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
  }

  /** So many bytes of the start, or if negative of the end. */
  static String truncate(String text, int count) {
    return count < 0 ? bytes(text, text.getBytes(UTF_8).length + count, -1) : bytes(text, 0, count);
  }

  /** Go counts in bytes. A negative position is the nearer end. */
  static String bytes(String text, int from, int to) {
    byte[] bytes = text.getBytes(UTF_8);
    int start = Math.max(0, from);
    return new String(
        bytes, start, (to < 0 ? bytes.length : Math.min(to, bytes.length)) - start, UTF_8);
  }
}
