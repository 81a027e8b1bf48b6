package org.siglake.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Callable;
import org.siglake.benchmark.DataDirectory.Stage;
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
    description = "Measures Siglake against VictoriaLogs and DuckDB. See docs/performance.md.")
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
    Trial trial = Trial.in(directory, new Dataset(options.rows, options.seed));
    Trial tenth = Trial.in(directory, new Dataset(options.rows / 10, options.seed));
    Set<Phase> phases = options.phases();
    runPeers(trial, phases);
    if (options.siglake == null) {
      runJar(trial, phases);
    } else {
      runAgainst(options.siglake, trial, phases);
    }
    if (phases.contains(Phase.GROWTH)) {
      siglake(tenth).load(Subject.INDEXED, Stage.SETTLED);
      siglake(tenth).queries();
      new PeerPhases(tenth, new QueryTimer(1, Duration.ZERO)).duckDb();
    }
    Report report = new Report(trial, tenth, options.jvmFlags);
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
    if (phases.contains(Phase.DUCKDB)) {
      peers.duckDb();
    }
  }

  private void runJar(Trial trial, Set<Phase> phases) throws IOException, SQLException {
    SiglakePhases siglake = siglake(trial);
    if (phases.contains(Phase.INGEST_OFF)) {
      siglake.load(Subject.PLAIN, phases.contains(Phase.DISK) ? Stage.SETTLED : Stage.LOADED);
    }
    if (phases.contains(Phase.OTLP)) {
      siglake.load(Subject.OTLP, Stage.LOADED);
      trial.data(Subject.OTLP).delete();
    }
    if (phases.contains(Phase.INGEST_ON)) {
      boolean onlyLoads =
          Collections.disjoint(
              phases, Set.of(Phase.DISK, Phase.QUERIES, Phase.BUSY, Phase.PROMOTION));
      siglake.load(Subject.INDEXED, onlyLoads ? Stage.LOADED : Stage.SETTLED);
    }
    if (phases.contains(Phase.DISK)) {
      siglake.settled(Subject.PLAIN);
      siglake.settled(Subject.INDEXED);
    }
    if (phases.contains(Phase.BUSY)) {
      siglake.quietThenBusy(options.busyPeriod());
    } else if (phases.contains(Phase.QUERIES)) {
      siglake.queries();
    }
    if (phases.contains(Phase.PROMOTION)) {
      siglake.promotion();
    }
  }

  private void runAgainst(URI address, Trial trial, Set<Phase> phases) {
    SiglakeClient server = new SiglakeClient(address, () -> Usage.UNKNOWN);
    QueryTimer timer = options.timer();
    Results results = trial.results();
    if (phases.contains(Phase.QUERIES) || phases.contains(Phase.BUSY)) {
      results.save(Subject.INDEXED, timer.run(server, Dialect.SIGLAKE, trial.queries(), RUNNING));
    }
    if (phases.contains(Phase.PROMOTION)) {
      results.save(Subject.PROMOTED, timer.run(server, Dialect.PROMOTED, trial.queries(), RUNNING));
    }
    if (phases.contains(Phase.BUSY)) {
      BusyPhase.prepare(trial, options.busyPeriod()).run(server, options.siglakeIngest);
    }
  }

  private SiglakePhases siglake(Trial trial) {
    return new SiglakePhases(
        trial, new SiglakeProcess.Launcher(options.jar, options.jvmFlags), options.timer());
  }
}
