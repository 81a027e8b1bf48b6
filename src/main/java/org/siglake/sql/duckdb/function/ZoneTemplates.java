package org.siglake.sql.duckdb.function;

import org.siglake.sql.syntax.Synonyms;

/** The functions that take a time zone, which may be an offset such as {@code '+02:00'}. */
final class ZoneTemplates {

  private ZoneTemplates() {}

  /** The zone's wall clock at a time, as an instant in UTC. */
  static String shifted(String time, String zone) {
    return "timezone('UTC', " + wallClock(time, zone) + ")";
  }

  /** {@code date_trunc(unit, time, zone)}. */
  static String truncation() {
    return start(
        "date_trunc($1, " + wallClock("$2", "$3") + ")",
        "date_trunc($1, TIMESTAMP '2001-02-03 04:05:06') > TIMESTAMP '2001-02-03'");
  }

  /** {@code time_bucket(width, time, zone)}. */
  static String bucket() {
    return start(
        "time_bucket($1, %s, TIMESTAMP '%s')"
            .formatted(wallClock("$2", "$3"), Synonyms.BUCKET_ORIGIN),
        "$1 <= INTERVAL 1 HOUR");
  }

  /**
   * The instant at which a bucket of the wall clock starts. A short one can come twice in autumn,
   * so it keeps the offset of the time itself.
   */
  private static String start(String wallStart, String isShort) {
    String sameOffset =
        "make_timestamptz(epoch_us(CAST($2 AS TIMESTAMPTZ)) - epoch_us(%s) + epoch_us(%s))"
            .formatted(wallClock("$2", "$3"), wallStart);
    return "(CASE WHEN %s THEN %s ELSE timezone(siglake_zone($3), %s - siglake_offset($3)) END)"
        .formatted(isShort, sameOffset, wallStart);
  }

  private static String wallClock(String time, String zone) {
    return "(timezone(siglake_zone(%2$s), CAST(%1$s AS TIMESTAMPTZ)) + siglake_offset(%2$s))"
        .formatted(time, zone);
  }
}
