package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Loads, measures and queries each peer. */
record PeerPhases(Trial trial, QueryTimer timer) {
  void victoriaLogs(VictoriaLogs peer) {
    Subject subject = Subject.VICTORIALOGS;
    trial.announce(subject, "loading");
    trial
        .results()
        .save(
            subject,
            peer.load(trial.dataset().corpus(), trial.bodies().all(), trial.dataset().rows()));
    trial.announce(subject, "merging");
    trial.results().save(subject, peer.merge());
    trial.announce(subject, "querying");
    trial.results().save(subject, timer.run(peer, Dialect.VICTORIALOGS, trial.queries(), ""));
    trial.export(subject, peer::export);
  }

  void duckDb() throws IOException, SQLException {
    Subject subject = Subject.DUCKDB;
    Path file = trial.directory().resolve("duckdb.parquet");
    trial.announce(subject, "loading");
    try (DuckDbPeer peer = new DuckDbPeer(file)) {
      trial.results().save(subject, peer.convert(trial.bodies().all()));
    }
    trial.results().save(subject, new Footprint(Files.size(file), Effort.NONE));
    trial.announce(subject, "querying");
    try (DuckDbPeer peer = new DuckDbPeer(file)) {
      peer.attach();
      trial.results().save(subject, timer.run(peer, Dialect.DUCKDB, trial.queries(), ""));
    }
  }
}
