package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One dataset, and the directory that keeps its bodies, its loaded data and its results. */
record Trial(Dataset dataset, Path directory, List<Query> queries, Results results) {
  static Trial in(Path workDirectory, Dataset dataset) throws IOException {
    Path directory = workDirectory.toAbsolutePath().resolve(dataset.name());
    return new Trial(
        dataset,
        directory,
        dataset.corpus().queries(dataset),
        new Results(directory.resolve("results")));
  }

  Bodies bodies() {
    return bodies(dataset.corpus().format());
  }

  Bodies bodies(BodyFormat format) {
    return new Bodies(dataset, format, directory.resolve("bodies").resolve(format.name()));
  }

  DataDirectory data(Subject subject) {
    return new DataDirectory(directory.resolve(subject.fileName()));
  }

  /** Of the busiest hour of the last day: the median of three runs. */
  void export(Subject subject, Function<Period, Export> system) {
    Period noon = Period.hourBefore(dataset.end().minus(Duration.ofHours(11)));
    results.save(
        subject,
        Stream.generate(() -> system.apply(noon))
            .limit(3)
            .sorted(Comparator.comparingDouble(Export::seconds))
            .toList()
            .get(1));
  }

  void announce(Subject subject, String step) {

    System.err.printf(
        "%tT %s, %s rows: %s%n", LocalTime.now(), subject.title(), dataset.rows(), step);
  }
}
