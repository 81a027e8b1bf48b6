package org.siglake.client.format;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the fields of access logs and of logfmt, with their values as JSON. Not thread-safe. */
final class LineFields {
  private static final String QUOTED = "(?:[^\"\\\\]++|\\\\.)*+";
  private static final List<String> ACCESS_NAMES =
      List.of(
          "vhost client_ip user method path protocol status bytes referrer user_agent".split(" "));
  private static final Pattern ACCESS =
      Pattern.compile(
          ("(?:([^\\s,]++) )??([^\\s,]++)(?:, [^\\s,]++)*+ - ([^\\[]+?) \\[[^]]++] \"(?:([A-Z]++) ([^\\s\"]++)(?: (HTTP/[\\d.]++))?|%1$s)\""
                  + " (\\d{3}) (\\d++|-)(?: \"(%1$s)\" \"(%1$s)\")?")
              .formatted(QUOTED));
  private static final Pattern PAIR =
      Pattern.compile("[ \\t]*+([\\w.@/-]++)=(?:\"(%s)\"|(\\S*+))".formatted(QUOTED));
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])");

  private final Matcher access = ACCESS.matcher("");
  private final Matcher pair = PAIR.matcher("");

  /** In the common or the combined format. Empty for any other line. */
  Map<String, String> ofAccess(String line) {
    Map<String, String> fields = new LinkedHashMap<>();
    boolean matches = line.contains("] \"") && access.reset(line).lookingAt();
    for (int i = 0; matches && i < ACCESS_NAMES.size(); i++) {
      String value = access.group(i + 1);
      if (value != null && !value.equals("-")) {
        fields.put(ACCESS_NAMES.get(i), DocumentBuilder.scalar(value));
      }
    }
    return fields;
  }

  /** Empty unless all of the line from a place on is two pairs or more. */
  Map<String, String> ofLogfmt(String line, int start) {
    Map<String, String> fields = new LinkedHashMap<>();
    int end = start;
    for (pair.reset(line).region(start, line.length());
        pair.lookingAt();
        pair.region(end, line.length())) {
      String value =
          pair.group(2) == null
              ? DocumentBuilder.scalar(pair.group(3))
              : DocumentBuilder.string(ESCAPE.matcher(pair.group(2)).replaceAll("$1"));
      fields.putIfAbsent(pair.group(1), value);
      end = pair.end();
    }
    return fields.size() > 1 && line.substring(end).isBlank() ? fields : Map.of();
  }
}
