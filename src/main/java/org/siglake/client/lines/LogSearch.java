package org.siglake.client.lines;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Prints the matches of a search, oldest first, with the rows around them. Not thread-safe. */
public final class LogSearch {
  private static final int PAGE_ROWS = 5000;
  private static final Comparator<JsonNode> ORDER =
      Comparator.comparing((JsonNode row) -> row.path(LinePrinter.TIME).asString())
          .thenComparingLong(row -> row.path("_seq").asLong());

  private final SearchQueries queries;
  private final LinePrinter printer;
  private final int before;
  private final int after;

  /** The last row that was printed of each stream. */
  private final Map<List<String>, JsonNode> printed = new HashMap<>();

  private @Nullable List<String> lastStream;

  /** Takes how many rows of its stream to print before each match, and after it. */
  public LogSearch(SearchQueries queries, LinePrinter printer, int before, int after) {
    this.queries = queries;
    this.printer = printer;
    this.before = before;
    this.after = after;
  }

  /** Returns how many matches it printed. */
  public long print(long most) {
    long matches = 0;
    JsonNode last = null;
    while (matches < most) {
      long limit = Math.min(PAGE_ROWS, most - matches);
      JsonNode page = queries.matches(last, limit, before + after > 0);
      for (JsonNode match : page.path("rows")) {
        last = match;
        matches++;
        if (before + after == 0) {
          printer.print(match, ':');
        } else if (!printAround(match)) {
          return matches;
        }
      }
      boolean whole = page.path("rows").size() < limit && !page.path("truncated").asBoolean(false);
      if (!printer.flush() || whole) {
        break;
      }
    }
    return matches;
  }

  /** One row more before the match shows whether its group follows on from the last. */
  private boolean printAround(JsonNode match) {
    List<String> stream = SearchQueries.streamOf(match);
    JsonNode done = printed.get(stream);
    List<JsonNode> rows = new ArrayList<>(Lists.reverse(queries.before(match, before + 1)));
    boolean adjoins =
        stream.equals(lastStream)
            && (rows.isEmpty() || ORDER.compare(rows.get(0), requireNonNull(done)) <= 0);
    rows.subList(0, Math.max(0, rows.size() - before)).clear();
    rows.add(match);
    rows.addAll(queries.after(match, after));
    rows.removeIf(row -> done != null && ORDER.compare(row, done) <= 0);
    if (rows.isEmpty()) {
      return true;
    }
    if (lastStream != null && !adjoins) {
      printer.separate();
    }
    rows.forEach(
        row -> printer.print(row, row.path(SearchQueries.MATCHES).asBoolean(true) ? ':' : '-'));
    printed.put(stream, Iterables.getLast(rows));
    lastStream = stream;
    return printer.flush();
  }
}
