package org.siglake.client.container;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import org.siglake.mapping.EventTime;

/** The W3C format of IIS, CloudFront and Exchange, whose {@code #Fields} name the values. */
final class W3cLines implements LineSource {
  private static final Pattern DIRECTIVE = Pattern.compile("#([\\w -]+): *(.*)");
  private static final String VALUE = "(?:^|\\G%1$c)(?:\"((?:[^\"]++|\"\")*+)\"|([^%1$c]*+))";
  private static final Map<Character, Pattern> VALUES =
      Maps.toMap(List.of(' ', '\t', ','), gap -> Pattern.compile(VALUE.formatted(gap)));

  private final LineSource lines;
  private List<String> names = List.of();
  private boolean commas;
  private @Nullable Instant date;
  private String lastClock = "";
  private String zone = "Z";

  W3cLines(LineSource lines) {
    this.lines = lines;
  }

  static boolean recognises(List<Line> sample) {
    return sample.stream().anyMatch(line -> line.text().startsWith("#Fields:"));
  }

  @Override
  public @Nullable Line next() throws IOException {
    for (Line line; (line = lines.next()) != null; ) {
      Matcher directive = DIRECTIVE.matcher(line.text());
      if (!directive.matches()) {
        return line.fault() == null ? withFields(line) : line;
      }
      String value = directive.group(2).strip();
      switch (directive.group(1)) {
        case "Fields" -> {
          names = List.of(value.split("[\\s,]+"));
          commas = value.contains(",");
        }
        case "Date" -> {
          date = EventTime.tryParse(value.replaceFirst("[ T].*", "")).orElse(null);
          lastClock = "";
        }
        // Windows Firewall departs from the format's UTC.
        case "Time Format" -> zone = value.equals("Local") ? "" : "Z";
        default -> {}
      }
    }
    return null;
  }

  private Line withFields(Line line) {
    char gap = commas ? ',' : line.text().contains("\t") ? '\t' : ' ';
    Matcher value = requireNonNull(VALUES.get(gap)).matcher(line.text());
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < names.size() && value.find(); i++) {
      String text = value.group(1) == null ? value.group(2) : value.group(1).replace("\"\"", "\"");
      if (!text.isEmpty() && !text.equals("-")) {
        values.put(names.get(i), text);
      }
    }
    String clock = values.getOrDefault("time", "");
    // Lines without a date pass midnight unannounced.
    date =
        date != null && clock.startsWith("0") && lastClock.compareTo("12") > 0
            ? date.plus(Duration.ofDays(1))
            : date;
    lastClock = clock;
    String day =
        values.containsKey("date")
            ? values.remove("date")
            : String.valueOf(date).replaceFirst("T.*", "");
    String time = values.containsKey("time") ? day + " " + values.remove("time") + zone : null;
    values.replaceAll((name, text) -> DocumentBuilder.scalar(text));
    return Line.of(line.number(), line.text(), Line.Envelope.of(time, values));
  }
}
