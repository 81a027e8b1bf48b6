package org.siglake.loki.push;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.siglake.logql.text.GoStrings;

/**
 * Reads labels as a push in protobuf has them: <code>{a="b", c="d"}</code>. A push may have
 * thousands of streams, so this takes no regular expression.
 */
final class LabelText {
  private LabelText() {}

  /** Nothing if the text has another form, or a name twice. The names are not checked. */
  static Optional<Map<String, String>> parse(String sent) {
    String text = sent.strip();
    if (!text.startsWith("{") || !text.endsWith("}")) {
      return Optional.empty();
    }
    Map<String, String> labels = new HashMap<>();
    int end = text.length() - 1;
    for (int at = skipSpace(text, 1); at < end; at = skipSpace(text, at + 1)) {
      int equals = text.indexOf('=', at);
      int quote = skipSpace(text, equals + 1);
      int after =
          equals >= 0 && text.charAt(quote) == '"'
              ? GoStrings.closingQuote(text, quote) + 1
              : text.length();
      Optional<String> value =
          after > end ? Optional.empty() : GoStrings.unquote(text.substring(quote, after));
      if (value.isEmpty() || labels.put(text.substring(at, equals).strip(), value.get()) != null) {
        return Optional.empty();
      }
      at = skipSpace(text, after);
      if (at < end && text.charAt(at) != ',') {
        return Optional.empty();
      }
    }
    return Optional.of(labels);
  }

  private static int skipSpace(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) <= ' ') {
      at++;
    }
    return at;
  }
}
