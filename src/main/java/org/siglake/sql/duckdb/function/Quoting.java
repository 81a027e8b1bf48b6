package org.siglake.sql.duckdb.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.siglake.errors.SiglakeException;

/** The only way for a caller's names and strings into DuckDB's SQL. */
public final class Quoting {
  private Quoting() {}

  public static String name(String name) {
    if (name.indexOf('\0') >= 0) {
      throw SiglakeException.invalid("A name cannot contain the character U+0000.");
    }
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String string(String value) {
    if (value.indexOf('\0') >= 0) {
      // DuckDB would take the character for the end of the statement.
      return "decode(unhex('" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'))";
    }
    return "'" + value.replace("'", "''") + "'";
  }
}
