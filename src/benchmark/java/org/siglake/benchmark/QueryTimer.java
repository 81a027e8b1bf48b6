package org.siglake.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Times queries, one at a time.
 *
 * @param repeats the most warm runs of one wording
 * @param budget after this long, a wording that has had three warm runs gets no more
 */
record QueryTimer(int repeats, Duration budget) {
  static final int MIN_REPEATS = 3;
  private static final int FAR_SLOWER = 3;
  private static final int WARM_UP_ONE_IN = 4;

  private record Sample(double millis, Supplier<Answer> answer) {}

  /** Runs every query once for its cold time, then each to warm up, and then each repeatedly. */
  QueryRun run(Engine engine, Dialect dialect, List<Query> queries, String remark) {
    Map<String, List<String>> wordings = new LinkedHashMap<>();
    queries.stream()
        .filter(query -> query.wordings().containsKey(dialect))
        .forEach(query -> wordings.put(query.name(), query.wordings().get(dialect)));
    Map<String, Sample> cold = new HashMap<>();
    Map<String, Timing> timings = new LinkedHashMap<>();
    Effort effort =
        Effort.of(
            engine::usage,
            () -> {
              wordings.forEach((name, texts) -> cold.put(name, sample(engine, texts.get(0))));
              wordings.values().forEach(texts -> warmUp(engine, texts.get(0)));
              wordings.forEach(
                  (name, texts) -> timings.put(name, fastest(engine, texts, cold.get(name))));
            });
    return new QueryRun(timings, effort, remark);
  }

  /**
   * Runs the queries of an earlier run in turn, so that each meets every stage of the work that
   * goes on beside them. A run that outlasts the condition is not counted.
   */
  static Map<String, Timing> inTurn(Engine engine, QueryRun quiet, BooleanSupplier condition) {
    Map<String, List<Sample>> samples = new LinkedHashMap<>();
    List<String> names = List.copyOf(quiet.timings().keySet());
    for (int turn = 0; condition.getAsBoolean(); turn++) {
      String name = names.get(turn % names.size());
      Sample sample = sample(engine, quiet.timings().get(name).text());
      if (condition.getAsBoolean()) {
        samples.computeIfAbsent(name, unused -> new ArrayList<>()).add(sample);
      }
    }
    Map<String, Timing> timings = new LinkedHashMap<>();
    samples.forEach(
        (name, runs) ->
            timings.put(name, timing(quiet.timings().get(name).text(), runs, Double.NaN)));
    return timings;
  }

  /** Or else the first query would be timed on colder code than the last. */
  private void warmUp(Engine engine, String text) {
    long end = System.nanoTime() + budget.toNanos() / WARM_UP_ONE_IN;
    for (int run = 0; run < repeats && end - System.nanoTime() > 0; run++) {
      sample(engine, text);
    }
  }

  private Timing fastest(Engine engine, List<String> texts, Sample cold) {
    List<Timing> all = new ArrayList<>();
    for (String text : texts) {
      all.add(repeat(engine, text, all.isEmpty() ? Double.POSITIVE_INFINITY : all.get(0).median()));
    }
    List<Answer> answers = new ArrayList<>(List.of(cold.answer().get()));
    all.forEach(timing -> answers.addAll(timing.answers()));
    Timing best = all.stream().min(Comparator.comparingDouble(Timing::median)).orElseThrow();
    return new Timing(best.text(), cold.millis(), best.warmMillis(), best.cpuMillis(), answers);
  }

  /** A wording that is far slower than its rival gets no runs beyond the budget. */
  private Timing repeat(Engine engine, String text, double rivalMillis) {
    List<Sample> runs = new ArrayList<>();
    double cpuSeconds = engine.usage().cpuSeconds();
    long end = System.nanoTime() + budget.toNanos();
    runs.add(sample(engine, text));
    int least = runs.get(0).millis() > FAR_SLOWER * rivalMillis ? 1 : MIN_REPEATS;
    while (runs.size() < repeats && (runs.size() < least || end - System.nanoTime() > 0)) {
      runs.add(sample(engine, text));
    }
    return timing(text, runs, (engine.usage().cpuSeconds() - cpuSeconds) * 1e3 / runs.size());
  }

  private static Timing timing(String text, List<Sample> runs, double cpuMillis) {
    List<Double> millis = runs.stream().map(Sample::millis).toList();
    Answer last = runs.get(runs.size() - 1).answer().get();
    return new Timing(text, Double.NaN, millis, cpuMillis, List.of(last));
  }

  private static Sample sample(Engine engine, String text) {
    long start = System.nanoTime();
    Supplier<Answer> answer = engine.ask(text);
    return new Sample((System.nanoTime() - start) / 1e6, answer);
  }
}
