package org.siglake.cli.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.client.lines.LogSearch;
import org.siglake.client.lines.SearchQueries;
import org.siglake.errors.SiglakeException;
import org.siglake.search.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** As grep does, it exits with 1 if nothing matches, and with 2 on any failure. */
@Command(
    name = "search",
    description = "Prints the rows that match a search, oldest first.",
    sortOptions = false)
public final class SearchCommand implements ClientCommand {
  private static final int MAX_CONTEXT = 10_000;

  @Spec private CommandSpec spec;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this time on: 15m, 2d, 2026-03-01 or 2026-03-01T09:30:00Z.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Before this time, or to the end of this day.")
  private @Nullable String until;

  @Option(
      names = {"-C", "--context"},
      paramLabel = "NUMBER",
      description = "Also print so many rows of the same sender on either side of a match.")
  private int context;

  @Option(
      names = {"-B", "--before-context"},
      paramLabel = "NUMBER",
      description = "The same, before it.")
  private @Nullable Integer before;

  @Option(
      names = {"-A", "--after-context"},
      paramLabel = "NUMBER",
      description = "The same, after it.")
  private @Nullable Integer after;

  @Option(
      names = {"-m", "--max-count"},
      paramLabel = "NUMBER",
      description = "Stop after so many matches.")
  private @Nullable Integer most;

  @Option(
      names = {"-c", "--count"},
      description = "Print only the number of matches.")
  private boolean counts;

  @Mixin private LineOptions lines;
  @Mixin private ClientOptions client;

  @Override
  public Integer call() {
    try {
      return search() > 0 ? 0 : 1;
    } catch (SiglakeException e) {
      spec.commandLine().getErr().println("siglake: " + e.getMessage());
      return 2;
    }
  }

  private long search() {
    Instant start = time("--since", since).map(TimeValue::start).orElse(null);
    Instant end = time("--until", until).map(SearchCommand::endOf).orElse(null);
    SearchQueries queries =
        new SearchQueries(lines.server(client), lines.index(), lines.search(), start, end);
    long limit =
        most == null ? Long.MAX_VALUE : lines.count("--max-count", most, Integer.MAX_VALUE);
    if (counts) {
      long matches = Math.min(limit, queries.count());
      spec.commandLine().getOut().println(matches);
      return matches;
    }
    return new LogSearch(queries, lines.printer(), context("-B", before), context("-A", after))
        .print(limit);
  }

  private int context(String flag, @Nullable Integer own) {
    return lines.count(own == null ? "-C" : flag, requireNonNullElse(own, context), MAX_CONTEXT);
  }

  private static Instant endOf(TimeValue time) {
    return Duration.between(time.start(), time.end()).toMillis() > 0 ? time.end() : time.start();
  }

  private Optional<TimeValue> time(String flag, @Nullable String text) {
    if (text == null) {
      return Optional.empty();
    }
    String ago = text.matches("(\\d+[smhdwMy])+") ? "now" + text.replaceAll("\\d+", "-$0") : text;
    return Optional.of(
        TimeValue.parse(ago, Instant.now())
            .orElseThrow(
                () ->
                    new ParameterException(
                        spec.commandLine(),
                        "Invalid value for %s: give a span such as 15m, or %s."
                            .formatted(flag, TimeValue.EXAMPLES))));
  }
}
