package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;

/** One dataset, and the directory that keeps its bodies, its loaded data and its results. */
record Trial(Dataset dataset, Path directory, List<Query> queries, Results results) {
  static Trial in(Path workDirectory, Dataset dataset) throws IOException {
    Path directory = workDirectory.toAbsolutePath().resolve(dataset.name());
    return new Trial(
        dataset, directory, Queries.on(dataset), new Results(directory.resolve("results")));
  }

  Bodies bodies() {
    return new Bodies(dataset, directory.resolve("bodies"));
  }

  DataDirectory data(Subject subject) {
    return new DataDirectory(directory.resolve(subject.fileName()));
  }

  void announce(Subject subject, String step) {

    System.err.printf(
        "%tT %s, %s rows: %s%n", LocalTime.now(), subject.title(), dataset.rows(), step);
  }
}
