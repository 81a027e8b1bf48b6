package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.siglake.benchmark.DataDirectory.Stage;

/** Measures the jar. A phase that needs loaded data takes what is kept, or else loads it. */
record SiglakePhases(Trial trial, SiglakeProcess.Launcher launcher, QueryTimer timer) {
  private static final List<String> INDEX_OFF =
      List.of("--index-at-flush=false", "--inverted-index=false");

  /** Loads an empty directory, and goes on to the given stage in the same process. */
  void load(Subject subject, Stage goal) throws IOException, SQLException {
    trial.announce(subject, "loading");
    BodyFormat format = subject == Subject.OTLP ? BodyFormat.OTLP : BodyFormat.BULK;
    List<Path> bodies = trial.bodies().firstDay(format);
    DataDirectory data = trial.data(subject);
    data.delete();
    try (SiglakeProcess server = launcher.start(data, flags(subject))) {
      trial.results().save(subject, server.load(format, bodies, trial.dataset().rows()));
      data.mark(Stage.LOADED);
      if (goal == Stage.SETTLED) {
        settle(subject, server);
      }
    }
  }

  DataDirectory settled(Subject subject) throws IOException, SQLException {
    DataDirectory data = trial.data(subject);
    if (!data.has(Stage.LOADED)) {
      load(subject, Stage.SETTLED);
    } else if (!data.has(Stage.SETTLED)) {
      try (SiglakeProcess server = launcher.start(data, flags(subject))) {
        settle(subject, server);
      }
    }
    return data;
  }

  void queries() throws IOException, SQLException {
    try (SiglakeProcess server = launcher.start(settled(Subject.INDEXED), List.of())) {
      quiet(server);
    }
  }

  void promotion() throws IOException, SQLException {
    DataDirectory copy = settled(Subject.INDEXED).copy(Subject.PROMOTED.fileName());
    trial.announce(Subject.PROMOTED, "backfilling");
    try (SiglakeProcess server =
        launcher.start(copy, List.of("--promote-attr=" + Queries.PROMOTIONS))) {
      Effort backfill =
          Effort.of(
              server::usage,
              () -> server.await("the backfill is complete", Waiting.LOOSELY, copy::isBackfilled));
      trial
          .results()
          .save(Subject.PROMOTED, new Footprint(copy.liveBytes(), copy.allBytes(), backfill));
      trial.announce(Subject.PROMOTED, "querying");
      trial
          .results()
          .save(
              Subject.PROMOTED,
              timer.run(server.client(), Dialect.PROMOTED, trial.queries(), remark()));
    }
  }

  /** The quiet queries come first, so that one process, equally warm, gives both times. */
  void quietThenBusy(Duration period) throws IOException, SQLException {
    DataDirectory copy = settled(Subject.INDEXED).copy(Subject.BUSY.fileName());
    BusyPhase busy = BusyPhase.prepare(trial, period);
    try (SiglakeProcess server = launcher.start(copy, List.of())) {
      quiet(server);
      server.warmUpIngest(busy.bodies());
      busy.run(server.client(), server.ingestAddress());
    }
    copy.delete();
  }

  private void quiet(SiglakeProcess server) {
    trial.announce(Subject.INDEXED, "querying");
    trial
        .results()
        .save(
            Subject.INDEXED,
            timer.run(server.client(), Dialect.SIGLAKE, trial.queries(), remark()));
  }

  private void settle(Subject subject, SiglakeProcess server) throws IOException, SQLException {
    trial.announce(subject, "merging");
    Effort merging = server.settle();
    DataDirectory data = trial.data(subject);
    trial.results().save(subject, new Footprint(data.liveBytes(), data.allBytes(), merging));
    data.mark(Stage.SETTLED);
  }

  private String remark() {
    return trial.results().isFresh(Subject.INDEXED, Effort.class)
        ? ""
        : "The rows were loaded by an earlier run.";
  }

  private static List<String> flags(Subject subject) {
    return subject == Subject.INDEXED ? List.of() : INDEX_OFF;
  }
}
