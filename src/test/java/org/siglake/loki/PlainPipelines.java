package org.siglake.loki;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Random selections, each as its text and as the plainest code that means the same. */
record PlainPipelines(Random random) {
  static final String ERROR = "__error__";

  private static final List<String> LABELS =
      List.of(
          "app",
          "env",
          "status",
          "took",
          "user_id",
          "trace",
          "level",
          "service_name",
          "table",
          "k8s_pod_name",
          "detected_level",
          "app_extracted",
          "made");
  private static final List<String> VALUES =
      List.of(
          "api", "web", "prod", "", "200", "503", "u1", "t1", "error", "info", "it's", "a.b",
          "events", "p1");
  private static final List<String> EXPRESSIONS =
      List.of(
          ".+",
          ".*",
          "api|web",
          "(prod|)",
          "a\\.b|u1",
          "a.b",
          "[25]0.",
          "(?i)API|ERROR",
          "u.*",
          "x*");
  private static final List<String> NEEDLES =
      List.of("", "time", "Time", "\"status\"", "503", "é", "%", "u1 ", "level=error", "\\");
  private static final Pattern PAIR =
      Pattern.compile("(?:^| )(\\w+)=(?:\"([^\"]*)\"|([^ \"=]*))(?= |$)");

  /** A line on its way through a pipeline. */
  static final class Row {
    final long nanos;
    final Map<String, String> stream;
    final Map<String, String> labels;
    final Set<String> parsed = new HashSet<>();
    String line;

    Row(long nanos, String line, Map<String, String> stream, Map<String, String> labels) {
      this.nanos = nanos;
      this.line = line;
      this.stream = stream;
      this.labels = new TreeMap<>(labels);
      this.labels.putAll(stream);
    }

    Row copy() {
      return new Row(nanos, line, stream, labels);
    }

    String get(String name) {
      return labels.getOrDefault(name, "");
    }

    boolean set(String name, String value) {
      parsed.add(name);
      labels.put(name, value);
      return true;
    }

    boolean keep(Predicate<String> isKept) {
      labels.keySet().removeIf(isKept.negate());
      return true;
    }

    void extract(String key, String value) {
      boolean taken = stream.containsKey(key) || (labels.containsKey(key) && !parsed.contains(key));
      String name = taken ? key + "_extracted" : key;
      if (!parsed.contains(name)) {
        set(name, value);
      }
    }
  }

  /** A part of a query, which changes a row and tells whether it passes. */
  record Part(String text, Predicate<Row> action) {
    Part then(Part next) {
      return new Part(text + " " + next.text, action.and(next.action));
    }
  }

  Part selection() {
    Part first =
        oneOf(
            List.of(
                new Part("service_name=~\".+\"", row -> true),
                new Part("app!=\"\"", row -> row.stream.containsKey("app"))));
    Part second = random.nextInt(3) == 0 ? matcher(row -> row.stream) : first;
    Part query =
        new Part("{" + first.text + ", " + second.text + "}", first.action.and(second.action));
    for (int stages = random.nextInt(5); stages > 0; stages--) {
      query = query.then(stage());
    }
    return query;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String label() {
    return oneOf(LABELS);
  }

  private Part stage() {
    String name = label();
    String other = label();
    return switch (random.nextInt(14)) {
      case 0, 1 -> lineFilter();
      case 2, 3, 4 -> new Part("| json", PlainPipelines::json);
      case 5, 6 -> new Part("| logfmt", PlainPipelines::logfmt);
      case 7, 8, 9 -> new Part("|", row -> true).then(filter(2));
      case 10 ->
          new Part(
              "| drop %s, x=`y`".formatted(name), row -> row.keep(label -> !label.equals(name)));
      case 11 ->
          new Part(
              "| keep %s, %s, x=`y`".formatted(name, other),
              row -> row.keep(List.of(name, other, ERROR)::contains));
      case 12 ->
          new Part(
              "| label_format %s=`{{.%s}}0`".formatted(name, other),
              row -> row.set(name, row.get(other) + "0"));
      default ->
          new Part(
              "| line_format `status={{.status}} time`",
              row -> (row.line = "status=" + row.get("status") + " time") != null);
    };
  }

  private Part lineFilter() {
    boolean wanted = random.nextBoolean();
    String sign = wanted ? "|" : "!";
    if (random.nextBoolean()) {
      String regex = oneOf(EXPRESSIONS);
      return new Part(
          sign + "~ `" + regex + "`",
          row -> Pattern.compile(regex).matcher(row.line).find() == wanted);
    }
    List<String> needles =
        Stream.generate(() -> oneOf(NEEDLES)).limit(1 + random.nextInt(2)).toList();
    return new Part(
        sign + "= `" + String.join("` or `", needles) + "`",
        row -> needles.stream().anyMatch(row.line::contains) == wanted);
  }

  private Part filter(int depth) {
    int kind = random.nextInt(depth == 0 ? 4 : 5);
    if (kind < 4) {
      return kind < 2 ? matcher(row -> row.labels) : numeric();
    }
    Part left = filter(depth - 1);
    Part right = filter(depth - 1);
    return random.nextBoolean()
        ? new Part("(%s and %s)".formatted(left.text, right.text), left.action.and(right.action))
        : new Part("(%s or %s)".formatted(left.text, right.text), left.action.or(right.action));
  }

  private Part matcher(Function<Row, Map<String, String>> labels) {
    String name = label();
    boolean wanted = random.nextBoolean();
    boolean regex = random.nextBoolean();
    String value = oneOf(regex ? EXPRESSIONS : VALUES);
    return new Part(
        name + (regex ? wanted ? "=~" : "!~" : wanted ? "=" : "!=") + "`" + value + "`",
        row ->
            labels.apply(row).getOrDefault(name, "").matches(regex ? value : Pattern.quote(value))
                == wanted);
  }

  private Part numeric() {
    String name = oneOf(List.of("status", "status", "took", "user_id"));
    int bound = oneOf(List.of(3, 200, 500, 503));
    String operator = oneOf(List.of("<", "<=", "==", "!=", ">=", ">"));
    return new Part(
        name + operator + bound,
        row -> {
          Double value = Doubles.tryParse(row.get(name));
          if (value == null) {
            return row.labels.containsKey(name)
                && (row.labels.containsKey(ERROR) || row.set(ERROR, "LabelFilterErr"));
          }
          return operator.equals("!=")
              ? value != bound
              : operator.contains(value < bound ? "<" : value > bound ? ">" : "=");
        });
  }

  private static boolean json(Row row) {
    if (!row.line.startsWith("{")) {
      return row.set(ERROR, "JSONParserErr");
    }
    flatten("", TestServer.JSON.readTree(row.line), row);
    return true;
  }

  private static void flatten(String prefix, JsonNode object, Row row) {
    object.forEachEntry(
        (key, value) -> {
          if (value.isObject()) {
            flatten(prefix + key + "_", value, row);
          } else if (!value.isArray() && !value.isNull()) {
            row.extract(prefix + key, value.asString());
          }
        });
  }

  private static boolean logfmt(Row row) {
    PAIR.matcher(row.line)
        .results()
        .map(pair -> List.of(pair.group(1), requireNonNullElse(pair.group(2), pair.group(3))))
        .filter(pair -> !pair.get(1).isEmpty())
        .forEach(pair -> row.extract(pair.get(0), pair.get(1)));
    return true;
  }
}
