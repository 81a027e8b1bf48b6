package org.siglake.sql.syntax;

import java.time.Instant;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** One statement that only reads. */
public sealed interface ParsedStatement {
  /** A query, in the form that the {@link Normalizer} gives it, and the time of its now(). */
  record Select(SqlNode tree, SqlText text, Instant now) implements ParsedStatement {
    /** For a tree that was built in that form, and has no text. */
    public Select(SqlNode tree, Instant now) {
      this(tree, new SqlText(""), now);
    }
  }

  /** {@code SHOW TABLES}. */
  record ShowTables() implements ParsedStatement {}

  /** {@code DESCRIBE table}. */
  record Describe(SqlIdentifier table) implements ParsedStatement {}
}
