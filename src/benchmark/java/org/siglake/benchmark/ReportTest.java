package org.siglake.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final Dataset DATASET = new Dataset(20_000, 1);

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
        Subject.INDEXED,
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
    answer(Subject.INDEXED, "p99 by service", Map.of("source", "cart", "estimate", "113"));

    assertThat(report().mismatches()).singleElement().asString().contains("113");
  }

  @Test
  void judgesAGroupByItsGeometricMeanAgainstTheBetterPeerOfEachQuery() {
    scans(Subject.VICTORIALOGS, 10, 900, 40);
    scans(Subject.DUCKDB, 900, 20, 900);
    scans(Subject.INDEXED, 25, 25, 25);

    assertThat(report().markdown())
        .contains(
            "| 0.80, – with promotion | 0.7 of the better peer's speed: met"
                + " | as fast: **missed**; twice with promotion: not measured |");
  }

  @Test
  void marksWhatAnEarlierRunMeasured() throws IOException {
    trial.results().save(Subject.VICTORIALOGS, new Effort(12, 0, 0, 0));
    startARun();
    trial.results().save(Subject.PLAIN, new Effort(6, 0, 0, 0));
    trial.results().save(Subject.OTLP, new Effort(4, 0, 0, 0));

    assertThat(report().markdown()).contains("| 2.00† off, – on |", "our `_bulk` | 1.50 |");
  }

  private Report report() {
    try {
      return new Report(trial, Trial.in(directory, new Dataset(2_000, 1)), List.of());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private void answer(Subject subject, String query, Map<String, String> row) {
    save(
        subject,
        Map.of(query, new Timing("", 1, List.of(1.0), 1, List.of(Answer.of(List.of(row))))));
  }

  private void scans(Subject subject, double group, double average, double p99) {
    save(
        subject,
        Map.of(
            "group by attribute", timing(group),
            "filtered average", timing(average),
            "p99 by service", timing(p99)));
  }

  private void save(Subject subject, Map<String, Timing> timings) {
    trial.results().save(subject, new QueryRun(timings, Effort.NONE, ""));
  }

  private static Timing timing(double median) {
    return new Timing("", 1, List.of(median * 9, median, median / 9), 1, List.of());
  }
}
