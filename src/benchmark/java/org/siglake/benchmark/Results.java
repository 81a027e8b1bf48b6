package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * What has been measured on one dataset, by this run or an earlier one: for each subject an {@link
 * Effort} of loading, a {@link Footprint} and a {@link QueryRun}. Not thread-safe.
 */
final class Results {
  private final Path directory;
  private final Set<Path> fresh = new HashSet<>();

  Results(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
  }

  void save(Subject subject, Record result) {
    Path file = file(subject, result.getClass());
    JsonMapper.shared().writeValue(file, result);
    fresh.add(file);
  }

  <T extends Record> Optional<T> find(Subject subject, Class<T> kind) {
    return Optional.of(file(subject, kind))
        .filter(Files::exists)
        .map(file -> JsonMapper.shared().readValue(file, kind));
  }

  boolean isFresh(Subject subject, Class<? extends Record> kind) {
    return fresh.contains(file(subject, kind));
  }

  Figure load(Subject subject, ToDoubleFunction<Effort> part) {
    return figure(subject, Effort.class, part);
  }

  Figure disk(Subject subject, ToDoubleFunction<Footprint> part) {
    return figure(subject, Footprint.class, part);
  }

  Figure queries(Subject subject, ToDoubleFunction<Effort> part) {
    return figure(subject, QueryRun.class, run -> part.applyAsDouble(run.effort()));
  }

  Figure query(Subject subject, String name, ToDoubleFunction<Timing> part) {
    return figure(
        subject,
        QueryRun.class,
        run ->
            run.timings().containsKey(name)
                ? part.applyAsDouble(run.timings().get(name))
                : Double.NaN);
  }

  /** Over loading, merging and querying, as far as they were measured. */
  Figure peakBytes(Subject subject) {
    return Stream.of(
            load(subject, Effort::peakBytes),
            disk(subject, footprint -> footprint.merging().peakBytes()),
            queries(subject, Effort::peakBytes))
        .filter(figure -> !figure.isMissing())
        .reduce((left, right) -> left.with(right, Math::max))
        .orElse(Figure.MISSING);
  }

  <T extends Record> Figure figure(Subject subject, Class<T> kind, ToDoubleFunction<T> part) {
    return find(subject, kind)
        .map(result -> new Figure(part.applyAsDouble(result), !isFresh(subject, kind)))
        .orElse(Figure.MISSING);
  }

  private Path file(Subject subject, Class<?> kind) {
    return directory.resolve(subject.fileName() + "." + kind.getSimpleName() + ".json");
  }
}
