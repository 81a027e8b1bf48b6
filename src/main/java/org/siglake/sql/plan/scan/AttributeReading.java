package org.siglake.sql.plan.scan;

/**
 * A column that a scan adds in the place of a call of {@code attr_get}, so that each file can fill
 * it in its own best way.
 *
 * @param name one that no other column of the query has
 */
public record AttributeReading(String attribute, Form form, String name) {
  /** A cast to a number reads a pair, of which one at most has a value. */
  public enum Form {
    TEXT,
    /** From the files that keep the attribute as whole numbers. */
    BIGINT,
    TEXT_UNLESS_BIGINT,
    /** From the files that keep it as numbers of either kind. */
    DOUBLE,
    TEXT_UNLESS_DOUBLE,
    /** In place of a pair, where every source has numbers or text that is known to spell one. */
    ALWAYS_BIGINT,
    ALWAYS_DOUBLE
  }
}
