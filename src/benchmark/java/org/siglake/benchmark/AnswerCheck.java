package org.siglake.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds every system's answers to those of DuckDB, or without it to those of VictoriaLogs. */
record AnswerCheck(Trial trial) {
  Optional<Subject> reference() {
    return Stream.of(Subject.DUCKDB, Subject.VICTORIALOGS)
        .filter(peer -> trial.results().find(peer, QueryRun.class).isPresent())
        .findFirst();
  }

  List<String> mismatches() {
    return reference().map(this::mismatches).orElse(List.of());
  }

  private List<String> mismatches(Subject reference) {
    List<String> found = new ArrayList<>();
    for (Query query : trial.queries()) {
      Optional<Answer> expected = answers(reference, query).findFirst();
      for (Subject subject : Subject.values()) {
        if (expected.isPresent() && (subject != Subject.BUSY || query.isSettled())) {
          answers(subject, query)
              .flatMap(answer -> answer.difference(expected.get(), query.tolerance()).stream())
              .findFirst()
              .ifPresent(
                  how ->
                      found.add(
                          "%s, %s rows, %s: %s"
                              .formatted(
                                  subject.title(), trial.dataset().rows(), query.name(), how)));
        }
      }
    }
    List<Long> exported =
        Stream.of(Subject.values())
            .flatMap(subject -> trial.results().find(subject, Export.class).stream())
            .map(Export::rows)
            .distinct()
            .toList();
    if (exported.size() > 1) {
      found.add("The exports have different numbers of rows: " + exported);
    }
    return found;
  }

  private Stream<Answer> answers(Subject subject, Query query) {
    return trial
        .results()
        .find(subject, QueryRun.class)
        .map(run -> run.timings().get(query.name()))
        .stream()
        .flatMap(timing -> timing.answers().stream())
        .map(answer -> answer.only(query.compared()));
  }
}
