package org.siglake.benchmark;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One question, as each system is asked it.
 *
 * @param returns what the answer holds, for the report
 * @param tolerance the share by which the column {@code estimate} may be off
 * @param wordings each is timed, and a system's fastest counts
 */
record Query(
    Group group,
    String name,
    String returns,
    double tolerance,
    Map<Dialect, List<String>> wordings) {

  enum Group {
    METADATA,
    SEARCH,
    SCAN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }

    Query query(String name, String returns) {
      return new Query(this, name, returns, 0, Map.of());
    }
  }

  Query within(double share) {
    return new Query(group, name, returns, share, wordings);
  }

  Query in(Dialect dialect, String... texts) {
    Map<Dialect, List<String>> more = new EnumMap<>(Dialect.class);
    more.putAll(wordings);
    more.put(dialect, List.of(texts));
    return new Query(group, name, returns, tolerance, more);
  }
}
