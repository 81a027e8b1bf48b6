package org.siglake.client.format;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeGrammar;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimeSurvey;
import org.siglake.errors.JsonFaults;
import tools.jackson.core.JacksonException;

/** Tells of each line of a log whether it is JSON or text, and finds its time. Not thread-safe. */
final class LineParser {
  private static final Pattern OBJECT = Pattern.compile("\\s*\\{\\s*[\"}]");

  private final @Nullable FileFormat given;
  private final JsonRows json;
  private final TimeGrammar grammar;
  private final TimeGrammar envelopes = new TimeGrammar(null);
  private final Map<String, TextLayout> layouts = new HashMap<>();
  private final TextLayout general;
  private final boolean mostlyJson;

  /**
   * @param own the time that the line's writer gave it
   * @param time the one that counts, which may be the container's
   * @param written the text that this lies in
   */
  record Parsed(
      Line line,
      String content,
      JsonRows.@Nullable Parsed object,
      TextLayout layout,
      @Nullable LogTime own,
      @Nullable LogTime time,
      String written) {
    void addTo(TimeSurvey survey) {
      if (time != null) {
        survey.add(time, written);
      }
    }
  }

  LineParser(List<Line> sample, @Nullable FileFormat given, JsonRows json, TimeOptions options) {
    this.given = given;
    this.json = json;
    this.grammar = new TimeGrammar(options.pattern());
    this.mostlyJson = given == null ? isMostlyJson(sample) : given != FileFormat.TEXT;
    this.general = layoutOf(sample);
    Multimaps.index(sample, line -> line.envelope().stream())
        .asMap()
        .forEach((stream, lines) -> layouts.put(stream, layoutOf(lines)));
  }

  private TextLayout layoutOf(Collection<Line> lines) {
    Stream<String> texts = lines.stream().map(Line::content);
    return new TextLayout(
        texts.filter(text -> given == FileFormat.TEXT || !text.startsWith("{\"")).toList(),
        grammar);
  }

  /** A text log may print an object below each of its lines. */
  static boolean isMostlyJson(List<Line> sample) {
    TimeGrammar grammar = new TimeGrammar(null);
    List<String> texts = Lists.transform(sample, Line::content);
    long objects = texts.stream().filter(text -> OBJECT.matcher(text).lookingAt()).count();
    long timed =
        texts.stream().filter(it -> grammar.at(it, it.startsWith("[") ? 1 : 0) != null).count();
    return objects > timed && 2 * objects >= sample.size();
  }

  boolean mostlyJson() {
    return mostlyJson;
  }

  /** A line that can only be JSON, and is not, comes back with its fault. */
  Parsed parse(Line line) {
    String content = line.content();
    TextLayout layout = layouts.getOrDefault(line.envelope().stream(), general);
    JsonRows.Parsed object = null;
    boolean opens = content.startsWith("{") || (mostlyJson && OBJECT.matcher(content).lookingAt());
    try {
      if (line.fault() == null
          && (given == FileFormat.NDJSON || (given != FileFormat.TEXT && opens))) {
        object = json.parse(content);
      }
    } catch (JacksonException e) {
      if (mostlyJson && line.envelope().stream().isEmpty()) {
        String place = e.getLocation() == null ? "" : " at column " + e.getLocation().getColumnNr();
        String fault = "Not a JSON object: %s%s.".formatted(JsonFaults.reason(e), place);
        return parse(Line.refused(line.number(), fault));
      }
    }
    LogTime own = object == null ? layout.timeOf(content) : object.time();
    // A container knows the zone and the year, which a writer may have left out.
    String outer =
        object != null && own != null && own.zone() != null ? null : line.envelope().time();
    LogTime wrapped = outer == null ? null : envelopes.moment(outer);
    return outer != null && wrapped != null
        ? new Parsed(line, content, object, layout, own, wrapped, outer)
        : new Parsed(
            line, content, object, layout, own, own, object == null ? content : object.written());
  }
}
