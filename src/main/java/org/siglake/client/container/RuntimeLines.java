package org.siglake.client.container;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** The files of Docker and of CRI runtimes, which cut a long line into pieces. */
final class RuntimeLines implements LineSource {
  private static final Set<String> DOCKER_KEYS = Set.of("log", "stream", "time", "attrs");
  private static final Set<String> STREAMS = Set.of("stdout", "stderr");
  private static final Pattern CRI =
      Pattern.compile("(\\d{4}-\\H++)\\h(stdout|stderr)\\h([PF])(?:\\h|$)");
  private static final CharMatcher ENDING = CharMatcher.anyOf("\r\n");
  private static final JsonNode ABSENT = MissingNode.getInstance();

  private final LineSource lines;
  private final Function<String, @Nullable Piece> parser;
  private final Map<String, Unfinished> byStream = new LinkedHashMap<>();

  private record Piece(String text, boolean last, Line.Envelope envelope) {}

  private record Unfinished(long number, Line.Envelope envelope, StringBuilder text) {}

  private RuntimeLines(LineSource lines, Function<String, @Nullable Piece> parser) {
    this.lines = lines;
    this.parser = parser;
  }

  static LineSource ofDocker(LineSource lines) {
    return new RuntimeLines(lines, RuntimeLines::docker);
  }

  static LineSource ofCri(LineSource lines) {
    return new RuntimeLines(lines, RuntimeLines::cri);
  }

  /** A shipper's copy has the same keys, but its lines are whole and have no line feed. */
  static boolean isDocker(List<Line> sample) {
    return Containers.most(line -> docker(line) != null).test(sample)
        && sample.stream().map(line -> docker(line.text())).anyMatch(it -> it != null && it.last());
  }

  static boolean isCri(String line) {
    return cri(line) != null;
  }

  @Override
  public @Nullable Line next() throws IOException {
    for (Line line; (line = lines.next()) != null; ) {
      Piece piece = parser.apply(line.text());
      if (piece == null) {
        return line;
      }
      String stream = piece.envelope().stream();
      Unfinished begun = new Unfinished(line.number(), piece.envelope(), new StringBuilder());
      StringBuilder text = requireNonNullElse(byStream.putIfAbsent(stream, begun), begun).text();
      text.append(text.length() <= Line.MAX_CHARS ? piece.text() : "");
      Line whole = piece.last() ? finish(stream) : null;
      if (whole != null && (whole.fault() != null || !whole.text().isBlank())) {
        return whole;
      }
    }
    return byStream.isEmpty() ? null : finish(byStream.keySet().iterator().next());
  }

  private Line finish(String stream) {
    Unfinished line = requireNonNull(byStream.remove(stream));
    return Line.of(line.number(), ENDING.trimTrailingFrom(line.text()), line.envelope());
  }

  private static @Nullable Piece cri(String line) {
    Matcher head = CRI.matcher(line);
    if (!head.lookingAt()) {
      return null;
    }
    Line.Envelope envelope = envelope(head.group(2), head.group(1), ABSENT);
    return new Piece(line.substring(head.end()), head.group(3).equals("F"), envelope);
  }

  private static @Nullable Piece docker(String line) {
    try {
      JsonNode json = line.contains("\"log\"") ? JsonMapper.shared().readTree(line) : ABSENT;
      String stream = json.path("stream").asString("");
      String text = json.path("log").stringValue(null);
      if (text == null
          || !DOCKER_KEYS.containsAll(json.propertyNames())
          || !STREAMS.contains(stream)) {
        return null;
      }
      String time = json.path("time").asString(null);
      return new Piece(text, text.endsWith("\n"), envelope(stream, time, json.path("attrs")));
    } catch (JacksonException notDockers) {
      return null;
    }
  }

  private static Line.Envelope envelope(String stream, @Nullable String time, JsonNode attrs) {
    Map<String, String> fields = new TreeMap<>(Map.of("stream", DocumentBuilder.string(stream)));
    if (attrs.isObject()) {
      fields.put("attrs", attrs.toString());
    }
    return new Line.Envelope(0, stream, attrs.path("tag").asString(null), time, fields);
  }
}
