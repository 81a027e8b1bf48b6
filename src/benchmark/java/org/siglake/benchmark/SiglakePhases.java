package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.siglake.benchmark.DataDirectory.Stage;

/** Measures the jar. A phase that needs loaded data takes what is kept, or else loads it. */
record SiglakePhases(Trial trial, SiglakeProcess.Launcher launcher, QueryTimer timer) {
  private static final Duration DIRECTORY_AFTER = Duration.ofMinutes(5);

  /**
   * Loads an empty directory, and in the same process goes on with the phases that follow from
   * that.
   */
  void load(Set<Phase> phases) throws IOException, SQLException {
    List<Path> bodies = trial.bodies().all();
    trial.announce(Subject.SIGLAKE, "loading");
    DataDirectory data = trial.data(Subject.SIGLAKE);
    data.delete();
    try (SiglakeProcess server = launcher.start(data)) {
      Dataset dataset = trial.dataset();
      trial
          .results()
          .save(Subject.SIGLAKE, server.load(dataset.corpus().format(), bodies, dataset.rows()));
      long loaded = System.nanoTime();
      data.mark(Stage.LOADED);
      if (!Set.of(Phase.INGEST, Phase.VICTORIALOGS, Phase.DUCKDB).containsAll(phases)) {
        settle(server);
      }
      if (phases.contains(Phase.DIRECTORY)) {
        trial.announce(Subject.SIGLAKE, "waiting to measure the directory");
        Waiting.untilNanoTime(loaded + DIRECTORY_AFTER.toNanos());
        trial.results().save(Subject.SIGLAKE, new Footprint.Directory(data.allBytes()));
      }
    }
  }

  DataDirectory settled() throws IOException, SQLException {
    DataDirectory data = trial.data(Subject.SIGLAKE);
    if (!data.has(Stage.LOADED)) {
      load(Set.of(Phase.DISK));
    } else if (!data.has(Stage.SETTLED)) {
      try (SiglakeProcess server = launcher.start(data)) {
        settle(server);
      }
    }
    return data;
  }

  void queries() throws IOException, SQLException {
    try (SiglakeProcess server = launcher.start(settled())) {
      quiet(server);
    }
  }

  /** The quiet queries come first, so that one process, equally warm, gives both times. */
  void quietThenBusy(Duration period) throws IOException, SQLException {
    DataDirectory copy = settled().copy(Subject.BUSY.fileName());
    BusyPhase busy = BusyPhase.prepare(trial, period);
    try (SiglakeProcess server = launcher.start(copy)) {
      quiet(server);
      busy.run(server.client(), server.ingestAddress());
    }
    copy.delete();
  }

  private void quiet(SiglakeProcess server) {
    trial.announce(Subject.SIGLAKE, "querying");
    String remark =
        trial.results().isFresh(Subject.SIGLAKE, Effort.class)
            ? ""
            : "The rows were loaded by an earlier run.";
    trial
        .results()
        .save(
            Subject.SIGLAKE, timer.run(server.client(), Dialect.SIGLAKE, trial.queries(), remark));
    trial.export(Subject.SIGLAKE, server.client()::export);
  }

  private void settle(SiglakeProcess server) throws IOException, SQLException {
    trial.announce(Subject.SIGLAKE, "merging");
    Effort merging = server.settle();
    DataDirectory data = trial.data(Subject.SIGLAKE);
    trial.results().save(Subject.SIGLAKE, new Footprint(data.liveBytes(), merging));
    data.mark(Stage.SETTLED);
  }
}
