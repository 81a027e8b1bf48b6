package org.siglake.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that is known about a dataset, as Markdown. */
record Report(Trial trial, Trial tenth, SiglakeProcess.Launcher launcher) {
  String markdown() {
    Comparison comparison = new Comparison(trial);
    List<Object> blocks = new ArrayList<>();
    blocks.addAll(List.of(conditions(), answers()));
    blocks.addAll(
        List.of(comparison.table(), "## Growth\n", comparison.growthFrom(tenth), "## Queries\n"));
    for (Subject subject : Subject.values()) {
      trial
          .results()
          .find(subject, QueryRun.class)
          .ifPresent(
              run ->
                  blocks.addAll(
                      List.of(
                          "### " + subject.title() + "\n",
                          totals(subject, run),
                          detail(subject, run))));
    }
    if (trial.results().isFresh(Subject.SIGLAKE, LokiPhase.Run.class)) {
      blocks.add(
          trial.results().find(Subject.SIGLAKE, LokiPhase.Run.class).orElseThrow().markdown());
    }
    return blocks.stream().map(Object::toString).collect(Collectors.joining("\n"));
  }

  List<String> mismatches() {
    return Stream.of(trial, tenth)
        .flatMap(each -> new AnswerCheck(each).mismatches().stream())
        .toList();
  }

  private String conditions() {
    return String.format(
        Locale.ROOT,
        "%,d rows of %s over %d day(s), seed %d, in bodies of %,d rows over %d connections.%n"
            + "%d cores, Java %s%s, `--merge-quiet-secs=%d`.%n"
            + "%s marks a figure that is not from this run alone.%n",
        trial.dataset().rows(),
        trial.dataset().corpus(),
        trial.dataset().days(),
        trial.dataset().seed(),
        Dataset.BATCH_ROWS,
        Sender.CONNECTIONS,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        launcher.jvmFlags().isEmpty()
            ? ""
            : " with `" + String.join(" ", launcher.jvmFlags()) + "`",
        launcher.quietPeriod().toSeconds(),
        Figure.REUSED_MARK);
  }

  private String answers() {
    List<String> mismatches = mismatches();
    if (!mismatches.isEmpty()) {
      return "**Answers differ, so this run is void.**\n\n- "
          + String.join("\n- ", mismatches)
          + "\n";
    }
    return new AnswerCheck(trial)
        .reference()
        .map(peer -> "The answers agree with those of " + peer.title() + ".\n")
        .orElse("**No answer was checked**, since no peer has been run.\n");
  }

  private String totals(Subject subject, QueryRun run) {
    return "All queries: %s CPU s, and a peak of %s MiB. %s"
            .formatted(
                trial.results().queries(subject, Effort::cpuSeconds).show(1),
                trial.results().queries(subject, Effort::peakBytes).mebibytes().show(0),
                run.remark())
            .strip()
        + "\n";
  }

  private MarkdownTable detail(Subject subject, QueryRun run) {
    MarkdownTable table =
        new MarkdownTable("query", "cold ms", "median ms", "p95 ms", "runs", "CPU ms", "text");
    boolean reused = !trial.results().isFresh(subject, QueryRun.class);
    run.timings()
        .forEach(
            (name, timing) ->
                table.row(
                    name,
                    new Figure(timing.coldMillis(), reused).show(1),
                    new Figure(timing.median(), reused).show(1),
                    new Figure(timing.p95(), reused).show(1),
                    String.valueOf(timing.warmMillis().size()),
                    new Figure(timing.cpuMillis(), reused).show(1),
                    "`" + timing.text() + "`"));
    return table;
  }
}
