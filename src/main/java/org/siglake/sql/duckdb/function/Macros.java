package org.siglake.sql.duckdb.function;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The SQL that templates share. A macro computes an argument at each mention, so one that has
 * several names it with a lambda, or is called within a guard, which does.
 *
 * <pre>
 * siglake_zone(zone)                       the zone for DuckDB: UTC in the place of an offset
 * siglake_offset(zone)                     the interval to add to that zone's wall clock
 * siglake_json(value)                      text as it is, and an array as JSON
 * siglake_steps(start, stop, step)         about how many values a series has
 * siglake_series(start, stop, step, zone)  those values, as an array; the zone is optional
 * </pre>
 */
public final class Macros {
  private static final int MAX_SERIES = 1_000_000;

  /** With the sign of ISO 8601. DuckDB reads 'UTC+05:30' too, but drops its minutes. */
  private static final String OFFSET = "(?i)^(?:UTC|GMT)?([+-])(0?\\d|1[0-8])(?::?([0-5]\\d))?$";

  /**
   * A series of numbers is made one value longer and then cut, as its length comes from a division
   * of doubles. Steps of days and months follow a zone's wall clock, and shorter ones do not.
   */
  private static final String SQL =
      """
      CREATE MACRO siglake_zone(zone) AS invoke(lambda z:
        CASE WHEN regexp_matches(z, '{OFFSET}|^Z$') THEN 'UTC' ELSE z END, zone);
      CREATE MACRO siglake_offset(zone) AS invoke(lambda z: to_minutes(
        CASE WHEN z.sign = '-' THEN -1 ELSE 1 END
          * (60 * CAST('0' || z.hours AS BIGINT) + CAST('0' || z.minutes AS BIGINT))),
        regexp_extract(zone, '{OFFSET}', ['sign', 'hours', 'minutes']));
      CREATE MACRO siglake_json(v VARCHAR) AS v, (v) AS CAST(to_json(v) AS VARCHAR);

      CREATE MACRO siglake_few(span, step) AS
        CASE WHEN step = 0 THEN error('The step of generate_series cannot be zero')
          WHEN NOT span / step < {MAX} THEN error('generate_series gives at most {MAX} values,'
            || ' and this one would give more. Take a longer step or a shorter range')
          WHEN span / step < 0 THEN 0
          ELSE CAST(floor(span / step) AS BIGINT) + 1 END;
      CREATE MACRO siglake_seconds(t) AS
        CASE WHEN isinf(CAST(t AS TIMESTAMPTZ)) THEN 'NaN'::DOUBLE ELSE epoch(CAST(t AS TIMESTAMPTZ)) END;
      CREATE MACRO siglake_time_steps(start, stop, step) AS
        siglake_few(siglake_seconds(stop) - siglake_seconds(start), epoch(step));
      CREATE MACRO siglake_steps(start, stop, step INTERVAL) AS siglake_time_steps(start, stop, step),
        (start, stop, step) AS siglake_few(stop - (start + 0::BIGINT), step);

      CREATE MACRO siglake_times(start, stop, step) AS list_transform(
        generate_series(
          make_timestamp(epoch_us(start)),
          CASE WHEN siglake_time_steps(start, stop, step) >= 0 THEN make_timestamp(epoch_us(stop)) END,
          step),
        lambda t: make_timestamptz(epoch_us(t)));
      CREATE MACRO siglake_wall(instant, zone) AS make_timestamptz(epoch_us(
        timezone(siglake_zone(zone), CAST(instant AS TIMESTAMPTZ)) + siglake_offset(zone)));
      CREATE MACRO siglake_series(start, stop, step INTERVAL) AS
        siglake_times(CAST(start AS TIMESTAMPTZ), CAST(stop AS TIMESTAMPTZ), step),
      (start, stop, step) AS list_filter(
        list_transform(range(siglake_few(stop - (start + 0::BIGINT), step) + 1), lambda i: start + i * step),
        lambda v: CASE WHEN step > 0 THEN v <= stop ELSE v >= stop END),
      (start, stop, step, zone) AS
        CASE WHEN date_trunc('day', step) = INTERVAL 0 DAY
          THEN siglake_times(CAST(start AS TIMESTAMPTZ), CAST(stop AS TIMESTAMPTZ), step)
          ELSE list_transform(
            siglake_times(siglake_wall(start, zone), siglake_wall(stop, zone), step),
            lambda w: timezone(siglake_zone(zone), make_timestamp(epoch_us(w)) - siglake_offset(zone)))
        END
      """;

  private Macros() {}

  public static void register(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(SQL.replace("{OFFSET}", OFFSET).replace("{MAX}", "" + MAX_SERIES));
    }
  }
}
