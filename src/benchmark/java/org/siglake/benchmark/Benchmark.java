package org.siglake.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.Callable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code bin/benchmark}: runs the chosen phases, one system at a time, and prints the report. */
@Command(
    name = "benchmark",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    description =
        "Measures Siglake against VictoriaLogs and DuckDB. See docs/internals/benchmark.md.")
public final class Benchmark implements Callable<Integer> {
  private static final String RUNNING =
      "The server was running already, so its first runs may not be cold.";

  @Mixin private final BenchmarkOptions options = new BenchmarkOptions();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    if (options.problem().isPresent()) {
      System.err.println(options.problem().get());
      return CommandLine.ExitCode.USAGE;
    }
    if (options.workDirectory != null) {
      return run(options.workDirectory);
    }
    Path temporary = Files.createTempDirectory("siglake-benchmark");
    System.err.println("Working in " + temporary + ", which is kept only if the run fails.");
    int status = run(temporary);
    if (status == 0) {
      FileSystemUtils.deleteRecursively(temporary);
    }
    return status;
  }

  private int run(Path directory) throws IOException, SQLException {
    Dataset dataset = new Dataset(options.corpus, options.rows, options.days, options.seed);
    Trial trial = Trial.in(directory, dataset);
    Trial tenth = Trial.in(directory, dataset.tenth());
    Set<Phase> phases = options.phases();
    runPeers(trial, phases);
    if (options.siglake == null) {
      runJar(trial, phases);
    } else {
      runAgainst(options.siglake, trial, phases);
    }
    if (phases.contains(Phase.GROWTH)) {
      siglake(tenth).load(Set.of(Phase.DISK));
      siglake(tenth).queries();
    }
    Report report = new Report(trial, tenth, options.launcher());
    String markdown = report.markdown();
    Files.writeString(trial.directory().resolve("report.md"), markdown);
    System.out.print(markdown);
    return report.mismatches().isEmpty() ? 0 : 1;
  }

  private void runPeers(Trial trial, Set<Phase> phases) throws IOException, SQLException {
    PeerPhases peers = new PeerPhases(trial, options.timer());
    if (phases.contains(Phase.VICTORIALOGS) && options.victoriaLogs != null) {
      VictoriaLogs peer = new VictoriaLogs(options.victoriaLogs);
      peer.requireEmpty();
      peers.victoriaLogs(peer);
    }
    if (phases.contains(Phase.DUCKDB) && options.corpus == Corpus.FLAT) {
      peers.duckDb();
    }
  }

  private void runJar(Trial trial, Set<Phase> phases) throws IOException, SQLException {
    SiglakePhases siglake = siglake(trial);
    if (phases.contains(Phase.INGEST) || phases.contains(Phase.DIRECTORY)) {
      siglake.load(phases);
    }
    if (phases.contains(Phase.DISK)) {
      siglake.settled();
    }
    if (phases.contains(Phase.BUSY)) {
      siglake.quietThenBusy(options.busyPeriod());
    } else if (phases.contains(Phase.QUERIES)) {
      siglake.queries();
    }
    if (phases.contains(Phase.LOKI) && options.corpus == Corpus.KUBERNETES) {
      new LokiPhase(trial, options.launcher(), options.timer()).run(siglake.settled());
    }
  }

  private void runAgainst(URI address, Trial trial, Set<Phase> phases) {
    SiglakeClient server = new SiglakeClient(address, () -> Usage.UNKNOWN);
    QueryTimer timer = options.timer();
    Results results = trial.results();
    if (phases.contains(Phase.QUERIES) || phases.contains(Phase.BUSY)) {
      results.save(Subject.SIGLAKE, timer.run(server, Dialect.SIGLAKE, trial.queries(), RUNNING));
    }
    if (phases.contains(Phase.BUSY)) {
      BusyPhase.prepare(trial, options.busyPeriod()).run(server, options.siglakeIngest);
    }
  }

  private SiglakePhases siglake(Trial trial) {
    return new SiglakePhases(trial, options.launcher(), options.timer());
  }
}
