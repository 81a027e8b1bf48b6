package org.siglake.sql.duckdb;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.Scalars;
import org.siglake.mapping.Tokenizer;
import org.siglake.platform.ByteBuilder;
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
    for (Promotion.Type type : EnumSet.complementOf(EnumSet.of(Promotion.Type.STRING))) {
      try (DuckDBScalarFunctionBuilder promoted = DuckDBFunctions.scalarFunction()) {
        promoted
            .withName(promoted(type))
            .withParameters(String.class, String.class)
            .withReturnType(
                type == Promotion.Type.INT
                    ? Long.class
                    : type == Promotion.Type.FLOAT ? Double.class : Boolean.class)
            .withVectorizedFunction((input, output) -> promote(type, input, output))
            .register(connection);
      }
    }
  }

  /** Takes what {@link #ATTR_GET} does, and gives what a promoted column of the type would hold. */
  static String promoted(Promotion.Type type) {
    return type == Promotion.Type.STRING ? ATTR_GET : "siglake_promoted_" + type;
  }

  private static void promote(
      Promotion.Type type, DuckDBDataChunkReader input, DuckDBWritableVector output) {
    ByteBuilder text = new ByteBuilder();
    for (long next = 0; next < input.rowCount(); next++) {
      long row = next;
      String json = input.vector(0).getString(row);
      text.clear()
          .append(
              requireNonNullElse(
                  json == null ? null : Attributes.get(json, input.vector(1).getString(row)), ""));
      Runnable none = () -> output.setNull(row);
      switch (type) {
        case INT ->
            Scalars.wholeNumber(text).ifPresentOrElse(value -> output.setLong(row, value), none);
        case FLOAT ->
            Scalars.finiteDouble(text).ifPresentOrElse(value -> output.setDouble(row, value), none);
        default -> Scalars.bool(text).ifPresentOrElse(value -> output.setBoolean(row, value), none);
      }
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
