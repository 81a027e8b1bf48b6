package org.siglake.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds Loki's API against the same server's own: LogQL against SQL, and a push against _bulk. */
record LokiPhase(Trial trial, SiglakeProcess.Launcher launcher, QueryTimer timer) {
  /** Each pair of timings has LogQL's and then SQL's. */
  record Run(Map<BodyFormat, Effort> loads, Map<String, List<Timing>> questions) {
    String markdown() {
      MarkdownTable asked = new MarkdownTable("question", "LogQL ms", "SQL ms", "ratio");
      questions.forEach(
          (name, pair) ->
              asked.row(
                  name,
                  show(pair.get(0).median(), 1),
                  show(pair.get(1).median(), 1),
                  show(pair.get(0).median() / pair.get(1).median(), 2)));
      MarkdownTable loaded = new MarkdownTable("load", "s", "CPU s", "ratio to _bulk");
      double bulk = loads.get(BodyFormat.BULK).seconds();
      loads.forEach(
          (format, load) ->
              loaded.row(
                  format.name().toLowerCase(Locale.ROOT),
                  show(load.seconds(), 1),
                  show(load.cpuSeconds(), 1),
                  show(load.seconds() / bulk, 2)));
      return "## Loki's API\n\n" + asked + "\n" + loaded;
    }

    private static String show(double value, int digits) {
      return new Figure(value, false).show(digits);
    }
  }

  void run(DataDirectory settled) throws IOException {
    Map<String, List<Timing>> questions = new LinkedHashMap<>();
    trial.announce(Subject.SIGLAKE, "asking in LogQL and in SQL");
    try (SiglakeProcess server = launcher.start(settled)) {
      List<LokiQuestion> all = LokiQuestion.on(trial.dataset());
      // Once to warm the server up.
      all.forEach(question -> time(question, server.client().address()));
      all.forEach(
          question -> questions.put(question.name(), time(question, server.client().address())));
    }
    Map<BodyFormat, Effort> loads = new LinkedHashMap<>();
    for (BodyFormat format :
        List.of(BodyFormat.LOKI_JSON, BodyFormat.BULK, BodyFormat.LOKI_PROTOBUF)) {
      loads.put(format, load(format));
    }
    trial.results().save(Subject.SIGLAKE, new Run(loads, questions));
  }

  private Effort load(BodyFormat format) throws IOException {
    List<Path> bodies = trial.bodies(format).all();
    trial.announce(Subject.SIGLAKE, "loading as " + format);
    DataDirectory data = new DataDirectory(trial.directory().resolve("loki"));
    data.delete();
    try (SiglakeProcess server = launcher.start(data)) {
      return server.load(format, bodies, trial.dataset().rows());
    } finally {
      data.delete();
    }
  }

  /** In turns, so that the machine's drift meets both alike. */
  private List<Timing> time(LokiQuestion question, URI server) {
    byte[] sql = JsonMapper.shared().writeValueAsBytes(Map.of("query", question.sql()));
    List<Double> ofLoki = new ArrayList<>();
    List<Double> ofSql = new ArrayList<>();
    long end = System.nanoTime() + 2 * timer.budget().toNanos();
    while (ofLoki.size() < timer.repeats()
        && (ofLoki.size() < QueryTimer.MIN_REPEATS || end - System.nanoTime() > 0)) {
      long lines =
          LokiQuestion.sizeOfLoki(
              timed(() -> Http.get(server.resolve("/loki/api/v1/" + question.route())), ofLoki));
      long rows =
          LokiQuestion.sizeOfSql(
              timed(
                  () -> Http.post(server.resolve("/api/v1/sql"), "application/json", sql), ofSql));
      if (lines != rows) {
        throw new IllegalStateException(
            "For %s, LogQL gives %d and SQL %d".formatted(question.name(), lines, rows));
      }
    }
    return List.of(
        new Timing(question.route(), Double.NaN, ofLoki, Double.NaN, List.of()),
        new Timing(question.sql(), Double.NaN, ofSql, Double.NaN, List.of()));
  }

  private static JsonNode timed(Supplier<Http.Response> request, List<Double> millis) {
    long start = System.nanoTime();
    Http.Response response = request.get();
    millis.add((System.nanoTime() - start) / 1e6);
    return JsonMapper.shared().readTree(response.ok().body());
  }
}
