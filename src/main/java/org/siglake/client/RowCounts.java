package org.siglake.client;

import static org.siglake.client.format.Counts.count;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How many rows of one file went in, and why the first of the others did not. Thread-safe. */
final class RowCounts {
  private static final int REASONS_KEPT = 10;

  private final NavigableMap<Long, String> reasons = new TreeMap<>();
  private long sent;
  private long refused;

  synchronized void addSent(int rows) {
    sent += rows;
  }

  synchronized void addRefused(long line, String reason) {
    refused++;
    // The server's refusals arrive after the client's own, so the first are known only at the end.
    reasons.put(line, reason);
    if (reasons.size() > REASONS_KEPT) {
      reasons.pollLastEntry();
    }
  }

  synchronized long sent() {
    return sent;
  }

  synchronized long refused() {
    return refused;
  }

  synchronized List<String> refusals() {
    List<String> lines = new ArrayList<>();
    reasons.forEach((line, reason) -> lines.add("Refused line %s: %s".formatted(line, reason)));
    if (refused > reasons.size()) {
      lines.add("Refused %s.".formatted(count(refused - reasons.size(), "more row")));
    }
    return lines;
  }
}
