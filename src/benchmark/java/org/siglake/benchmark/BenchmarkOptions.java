package org.siglake.benchmark;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags of {@code bin/benchmark}. */
final class BenchmarkOptions {
  /** A tenth of the rows must make whole batches too. */
  private static final int ROW_STEP = 10 * Dataset.BATCH_ROWS;

  @Option(names = "--victorialogs", paramLabel = "URL", description = "An empty one, on loopback.")
  @Nullable URI victoriaLogs;

  @Option(
      names = "--corpus",
      paramLabel = "KIND",
      description = "One of: ${COMPLETION-CANDIDATES}.")
  Corpus corpus = Corpus.KUBERNETES;

  @Option(names = "--rows", paramLabel = "N", description = "A multiple of 20000.")
  int rows = 5_000_000;

  @Option(names = "--days", paramLabel = "N", description = "Over which the rows are spread.")
  int days = 1;

  @Option(names = "--seed", paramLabel = "N", description = "Of the generated rows.")
  long seed = 1;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PHASE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Some of: ${COMPLETION-CANDIDATES}.")
  List<Phase> only = List.of();

  @Option(
      names = "--work-dir",
      paramLabel = "DIR",
      description = "Keep bodies, loaded data and results here, and reuse them.")
  @Nullable Path workDirectory;

  @Option(names = "--jar", paramLabel = "FILE", description = "The jar to measure.")
  Path jar = Path.of(System.getProperty("siglake.jar", "target/siglake.jar"));

  @Option(names = "--jvm-flag", paramLabel = "FLAG", description = "For the jar. Repeatable.")
  List<String> jvmFlags = List.of();

  @Option(
      names = "--siglake",
      paramLabel = "URL",
      description = "Query this running server, which holds the rows, and start none.")
  @Nullable URI siglake;

  @Option(
      names = "--siglake-ingest",
      paramLabel = "URL",
      description = "Its ingest port, for busy.")
  @Nullable URI siglakeIngest;

  @Option(names = "--repeats", paramLabel = "N", description = "The most warm runs of a query.")
  int repeats = 30;

  @Option(names = "--budget-secs", paramLabel = "N", description = "For the warm runs of a query.")
  int budgetSeconds = 2;

  @Option(names = "--busy-secs", paramLabel = "N", description = "Of ingest beside the queries.")
  int busySeconds = 45;

  @Option(
      names = "--merge-quiet-secs",
      paramLabel = "N",
      description = "For the jar. Less than its default shortens a run.")
  int mergeQuietSeconds = 60;

  SiglakeProcess.Launcher launcher() {
    return new SiglakeProcess.Launcher(jar, jvmFlags, Duration.ofSeconds(mergeQuietSeconds));
  }

  Set<Phase> phases() {
    List<Phase> all = siglake == null ? List.of(Phase.values()) : List.of(Phase.QUERIES);
    return (only.isEmpty() ? all : only).stream().flatMap(Phase::parts).collect(Collectors.toSet());
  }

  QueryTimer timer() {
    return new QueryTimer(repeats, Duration.ofSeconds(budgetSeconds));
  }

  Duration busyPeriod() {
    return Duration.ofSeconds(busySeconds);
  }

  Optional<String> problem() {
    if (days < 1 || rows <= 0 || rows / days > Dataset.MAX_ROWS_A_DAY || rows % ROW_STEP != 0) {
      return Optional.of(
          "--rows must be a multiple of %d, with up to %d for each of --days."
              .formatted(ROW_STEP, Dataset.MAX_ROWS_A_DAY));
    }
    if (repeats < 1 || budgetSeconds < 1 || busySeconds < 1) {
      return Optional.of("--repeats, --budget-secs and --busy-secs must be at least 1.");
    }
    if (victoriaLogs != null && !isLoopback(victoriaLogs)) {
      return Optional.of("--victorialogs must be on this machine, as http://127.0.0.1:PORT.");
    }
    if (victoriaLogs == null && !only.isEmpty() && phases().contains(Phase.VICTORIALOGS)) {
      return Optional.of("The phase victorialogs needs --victorialogs URL.");
    }
    if (siglake == null) {
      return Optional.empty();
    }
    if (!Set.of(Phase.VICTORIALOGS, Phase.DUCKDB, Phase.QUERIES, Phase.BUSY)
        .containsAll(phases())) {
      return Optional.of("With --siglake, --only takes the peers, queries and busy.");
    }
    return phases().contains(Phase.BUSY) && siglakeIngest == null
        ? Optional.of("With --siglake, the phase busy needs --siglake-ingest URL.")
        : Optional.empty();
  }

  private static boolean isLoopback(URI address) {
    return String.valueOf(address.getHost()).matches("localhost|127(\\.\\d+){3}|\\[::1]");
  }
}
