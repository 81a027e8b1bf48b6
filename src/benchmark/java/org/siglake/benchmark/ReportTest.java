package org.siglake.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final Dataset DATASET = new Dataset(Corpus.FLAT, 20_000, 1, 1);

  @TempDir Path directory;
  private Trial trial;

  @BeforeEach
  void startARun() throws IOException {
    trial = Trial.in(directory, DATASET);
  }

  @Test
  void comparesAnswersWhateverTheirSpelling() {
    answer(
        Subject.DUCKDB,
        "newest 100",
        Map.of("timestamp", "2025-06-02T00:00:00.100Z", "status", "200"));
    answer(
        Subject.VICTORIALOGS,
        "newest 100",
        Map.of("_time", "2025-06-02T00:00:00.1Z", "status", "200.0"));
    answer(
        Subject.SIGLAKE,
        "newest 100",
        Map.of("timestamp", "2025-06-02T00:00:00.101Z", "status", "200"));

    assertThat(report().mismatches()).singleElement().asString().contains("Siglake", "00.101Z");
    assertThat(report().markdown()).contains("this run is void");
  }

  @Test
  void letsAPercentileBeOffByItsToleranceAndNoMore() {
    answer(Subject.DUCKDB, "p99 by service", Map.of("service", "cart", "estimate", "100"));
    answer(
        Subject.VICTORIALOGS, "p99 by service", Map.of("service.name", "cart", "estimate", "111"));
    answer(Subject.SIGLAKE, "p99 by service", Map.of("source", "cart", "estimate", "113"));

    assertThat(report().mismatches()).singleElement().asString().contains("113");
  }

  @Test
  void givesTheGeometricMeanOfAllQueriesAndItsRatio() {
    save(Subject.VICTORIALOGS, alternating(2, 8));
    save(Subject.SIGLAKE, alternating(1, 36));

    assertThat(report().markdown())
        .contains("| geometric mean of the queries, ms | 6.0 | 4.0 | – | 1.50 |");
  }

  @Test
  void exportsOfDifferentLengthsVoidTheRun() {
    answer(Subject.VICTORIALOGS, "count", Map.of("n", "1"));
    trial.results().save(Subject.VICTORIALOGS, new Export(10, 100, 1));
    trial.results().save(Subject.SIGLAKE, new Export(9, 100, 1));

    assertThat(report().mismatches()).singleElement().asString().contains("[9, 10]");
  }

  @Test
  void marksWhatAnEarlierRunMeasured() throws IOException {
    trial.results().save(Subject.VICTORIALOGS, new Effort(12, 0, 0, 0));
    startARun();
    trial.results().save(Subject.SIGLAKE, new Effort(6, 0, 0, 0));

    assertThat(report().markdown()).contains("| load, s | 6.0 | 12.0† | – | 0.50† |");
  }

  private Report report() {
    try {
      return new Report(
          trial, Trial.in(directory, DATASET.tenth()), new BenchmarkOptions().launcher());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private void answer(Subject subject, String query, Map<String, String> row) {
    save(
        subject,
        Map.of(query, new Timing("", 1, List.of(1.0), 1, List.of(Answer.of(List.of(row))))));
  }

  private Map<String, Timing> alternating(double even, double odd) {
    List<Query> queries = trial.queries();
    return IntStream.range(0, queries.size())
        .boxed()
        .collect(
            Collectors.toMap(i -> queries.get(i).name(), i -> timing(i % 2 == 0 ? even : odd)));
  }

  private void save(Subject subject, Map<String, Timing> timings) {
    trial.results().save(subject, new QueryRun(timings, Effort.NONE, ""));
  }

  private static Timing timing(double median) {
    return new Timing("", 1, List.of(median * 9, median, median / 9), 1, List.of());
  }
}
