package org.siglake.benchmark;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One question, as each system is asked it.
 *
 * @param returns what the answer holds, for the report
 * @param tolerance the share by which the column {@code estimate} may be off
 * @param compared the columns in which the answers must agree, or none for all
 * @param wordings each is timed, and a system's fastest counts
 */
record Query(
    String name,
    String returns,
    double tolerance,
    Set<String> compared,
    Map<Dialect, List<String>> wordings) {
  static final String RARE_WORD = "rare word";
  static final String TRACE_ID = "trace id";

  /** Ends the name of a query that has a range of times. */
  static final String IN_LAST_HOUR = ", last hour";

  static final String COUNT = "SELECT count(*) AS n FROM events";
  static final String ROWS = "SELECT timestamp, raw, source, host, attributes FROM events";
  static final String WITHOUT_STREAM = " | delete _stream, _stream_id";

  static Query of(String name, String returns) {
    return new Query(name, returns, 0, Set.of(), Map.of());
  }

  /** Whether newer rows leave its answer as it was. */
  boolean isSettled() {
    return name.equals(RARE_WORD) || name.equals(TRACE_ID) || name.endsWith(IN_LAST_HOUR);
  }

  Query within(double share) {
    return new Query(name, returns, share, compared, wordings);
  }

  Query comparing(String... columns) {
    return new Query(name, returns, tolerance, Set.of(columns), wordings);
  }

  Query in(Dialect dialect, String... texts) {
    Map<Dialect, List<String>> more = new EnumMap<>(Dialect.class);
    more.putAll(wordings);
    more.put(dialect, List.of(texts));
    return new Query(name, returns, tolerance, compared, more);
  }
}
