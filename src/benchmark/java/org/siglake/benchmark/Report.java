package org.siglake.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that is known about a dataset, as Markdown. */
record Report(Trial trial, Trial tenth, List<String> jvmFlags) {
  String markdown() {
    Scorecard scorecard = new Scorecard(trial);
    List<Object> blocks = new ArrayList<>();
    blocks.addAll(List.of(conditions(), answers()));
    blocks.addAll(List.of("## Against the targets\n", scorecard.targets()));
    blocks.addAll(List.of("## Growth\n", scorecard.growthFrom(tenth)));
    blocks.addAll(List.of("## Ingest\n", ingest(), "## Disk\n", disk()));
    blocks.addAll(List.of("## Queries\n", "Warm medians in ms.\n", medians(scorecard)));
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
        "%,d rows, seed %d, in bodies of %,d rows over %d connections; %d cores, Java %s%s.%n"
            + "%s marks a figure that is not from this run alone.%n",
        trial.dataset().rows(),
        trial.dataset().seed(),
        Dataset.BATCH_ROWS,
        Sender.CONNECTIONS,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        jvmFlags.isEmpty() ? "" : " with `" + String.join(" ", jvmFlags) + "`",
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

  private MarkdownTable ingest() {
    MarkdownTable table =
        new MarkdownTable("system", "rows/s", "s", "CPU s", "client CPU s", "peak GiB");
    Results results = trial.results();
    for (Subject subject : Subject.values()) {
      Figure seconds = results.load(subject, Effort::seconds);
      if (!seconds.isMissing()) {
        table.row(
            subject.title(),
            seconds.map(time -> trial.dataset().rows() / time).show(0),
            seconds.show(1),
            results.load(subject, Effort::cpuSeconds).show(1),
            subject == Subject.DUCKDB
                ? "in process"
                : results.load(subject, Effort::clientCpuSeconds).show(1),
            results.load(subject, Effort::peakBytes).gibibytes().show(2));
      }
    }
    return table;
  }

  private MarkdownTable disk() {
    MarkdownTable table =
        new MarkdownTable(
            "system", "bytes a row", "live MB", "directory MB", "merging s", "CPU s", "peak GiB");
    Results results = trial.results();
    for (Subject subject : Subject.values()) {
      Figure live = results.disk(subject, Footprint::liveBytes);
      if (!live.isMissing()) {
        table.row(
            subject.title(),
            live.map(bytes -> bytes / trial.dataset().rows()).show(1),
            live.map(bytes -> bytes / 1e6).show(1),
            results.disk(subject, disk -> disk.directoryBytes() / 1e6).show(1),
            results.disk(subject, disk -> disk.merging().seconds()).show(1),
            results.disk(subject, disk -> disk.merging().cpuSeconds()).show(1),
            results.disk(subject, disk -> disk.merging().peakBytes()).gibibytes().show(2));
      }
    }
    return table;
  }

  private MarkdownTable medians(Scorecard scorecard) {
    MarkdownTable table =
        new MarkdownTable(
            "query",
            "returns",
            "Siglake",
            "VictoriaLogs",
            "DuckDB",
            "speed against the better",
            "promoted",
            "its speed",
            "during ingest",
            "times quiet");
    for (Query query : trial.queries()) {
      table.row(
          query.name(),
          query.returns(),
          median(Subject.INDEXED, query),
          median(Subject.VICTORIALOGS, query),
          median(Subject.DUCKDB, query),
          scorecard.speed(Subject.INDEXED, query).show(2),
          median(Subject.PROMOTED, query),
          scorecard.speed(Subject.PROMOTED, query).show(2),
          median(Subject.BUSY, query),
          scorecard.slowdown(query).show(2));
    }
    return table;
  }

  private String median(Subject subject, Query query) {
    return trial.results().query(subject, query.name(), Timing::median).show(1);
  }

  private String totals(Subject subject, QueryRun run) {
    return "All queries: %s CPU s, and a peak of %s GiB. %s"
            .formatted(
                trial.results().queries(subject, Effort::cpuSeconds).show(1),
                trial.results().queries(subject, Effort::peakBytes).gibibytes().show(2),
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
