package org.siglake.sql.syntax;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** One statement that only reads. */
public sealed interface ParsedStatement {
  /** A query, in the form that the {@link Normalizer} gives it. */
  record Select(SqlNode tree, SqlText text) implements ParsedStatement {}

  /** {@code SHOW TABLES}. */
  record ShowTables() implements ParsedStatement {}

  /** {@code DESCRIBE table}. */
  record Describe(SqlIdentifier table) implements ParsedStatement {}
}
