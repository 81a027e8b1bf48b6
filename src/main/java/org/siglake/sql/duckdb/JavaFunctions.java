package org.siglake.sql.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.siglake.mapping.Tokenizer;
import org.siglake.sql.text.Attributes;
import org.siglake.sql.text.TextMatch;

/** The functions that DuckDB calls back for, where its own would not give the exact answer. */
final class JavaFunctions {
  /** Takes a text, then the mode, the tokenizer and the query of a {@link TextMatch}. */
  static final String MATCH = "siglake_match";

  static final String ATTR_GET = "siglake_attr_get";

  private JavaFunctions() {}

  static void register(Connection connection) throws SQLException {
    try (DuckDBScalarFunctionBuilder match = DuckDBFunctions.scalarFunction();
        DuckDBScalarFunctionBuilder attrGet = DuckDBFunctions.scalarFunction()) {
      match
          .withName(MATCH)
          .withParameters(String.class, String.class, String.class, String.class)
          .withReturnType(Boolean.class)
          .withVectorizedFunction(JavaFunctions::match)
          .register(connection);
      attrGet
          .withName(ATTR_GET)
          .withParameters(String.class, String.class)
          .withReturnType(String.class)
          .withVectorizedFunction(JavaFunctions::attrGet)
          .register(connection);
    }
  }

  private static void match(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    if (input.rowCount() == 0) {
      return;
    }
    TextMatch match =
        new TextMatch(
            TextMatch.Mode.valueOf(input.vector(1).getString(0)),
            Tokenizer.valueOf(input.vector(2).getString(0)),
            input.vector(3).getString(0));
    DuckDBReadableVector texts = input.vector(0);
    for (long row = 0; row < input.rowCount(); row++) {
      String text = texts.getString(row);
      if (text == null) {
        output.setNull(row);
      } else {
        output.setBoolean(row, match.matches(text));
      }
    }
  }

  private static void attrGet(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    DuckDBReadableVector objects = input.vector(0);
    DuckDBReadableVector keys = input.vector(1);
    for (long row = 0; row < input.rowCount(); row++) {
      String json = objects.getString(row);
      String key = keys.getString(row);
      output.setString(row, json == null || key == null ? null : Attributes.get(json, key));
    }
  }
}
