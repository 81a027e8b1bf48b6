package org.siglake.sql.duckdb.function;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonScalars;
import org.siglake.mapping.Promotion;
import org.siglake.sql.text.Attributes;
import org.siglake.sql.text.JsonValues;
import org.siglake.sql.text.Logfmt;
import org.siglake.sql.text.TextMatch;
import org.siglake.tokenizer.Tokenizer;

/** The functions that DuckDB calls back for, where its own would not give the exact answer. */
public final class JavaFunctions {
  /** Takes a text, then the mode, the tokenizer and the query of a {@link TextMatch}. */
  static final String MATCH = "siglake_match";

  static final String ATTR_GET = "siglake_attr_get";

  private JavaFunctions() {}

  public static void register(Connection connection) throws SQLException {
    define(connection, MATCH, 4, Boolean.class, JavaFunctions::match);
    define(connection, SearchFunctions.VALUES, 2, String.class, SearchFunctions::values);
    define(connection, SearchFunctions.IN_NETWORK, 2, Boolean.class, SearchFunctions::inNetwork);
    ofTexts(connection, ATTR_GET, Attributes::get);
    ofTexts(connection, "siglake_logfmt_get", Logfmt::get);
    testOfTexts(connection, "siglake_json_contains", JsonValues::contains);
    testOfTexts(connection, "siglake_json_has", JsonValues::has);
    ofText(connection, "siglake_json_keys", JsonValues::keys);
    ofText(connection, "siglake_json_values", JsonValues::values);
    ofText(connection, "siglake_json_elements", JsonValues::elements);
    ofPromoted(connection, Promotion.Type.INT, Long.class);
    ofPromoted(connection, Promotion.Type.FLOAT, Double.class);
    ofPromoted(connection, Promotion.Type.BOOL, Boolean.class);
  }

  /** Takes what {@link #ATTR_GET} does, and gives what a promoted column of the type would hold. */
  public static String promoted(Promotion.Type type) {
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
            JsonScalars.wholeNumber(text)
                .ifPresentOrElse(value -> output.setLong(row, value), none);
        case FLOAT ->
            JsonScalars.finiteDouble(text)
                .ifPresentOrElse(value -> output.setDouble(row, value), none);
        default ->
            JsonScalars.bool(text).ifPresentOrElse(value -> output.setBoolean(row, value), none);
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

  private static void ofPromoted(Connection connection, Promotion.Type type, Class<?> result)
      throws SQLException {
    define(connection, promoted(type), 2, result, (input, output) -> promote(type, input, output));
  }

  private static void ofText(Connection connection, String name, UnaryOperator<String> function)
      throws SQLException {
    Body body = (texts, output, row) -> output.setString(row, function.apply(texts[0]));
    define(connection, name, 1, String.class, eachRow(1, body));
  }

  private static void ofTexts(
      Connection connection, String name, BiFunction<String, String, @Nullable String> function)
      throws SQLException {
    Body body = (texts, output, row) -> output.setString(row, function.apply(texts[0], texts[1]));
    define(connection, name, 2, String.class, eachRow(2, body));
  }

  private static void testOfTexts(
      Connection connection, String name, BiPredicate<String, String> test) throws SQLException {
    Body body = (texts, output, row) -> output.setBoolean(row, test.test(texts[0], texts[1]));
    define(connection, name, 2, Boolean.class, eachRow(2, body));
  }

  /** Defines a function of so many texts. */
  private static void define(
      Connection connection,
      String name,
      int arguments,
      Class<?> result,
      DuckDBScalarFunction function)
      throws SQLException {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(name)
          .withParameters(Collections.nCopies(arguments, String.class).toArray(Class<?>[]::new))
          .withReturnType(result)
          .withVectorizedFunction(function)
          .register(connection);
    }
  }

  /** Gives null for a row in which any argument is null. */
  private static DuckDBScalarFunction eachRow(int arguments, Body body) {
    return (input, output) -> {
      String[] texts = new String[arguments];
      for (long row = 0; row < input.rowCount(); row++) {
        boolean known = true;
        for (int i = 0; i < arguments && known; i++) {
          texts[i] = input.vector(i).getString(row);
          known = texts[i] != null;
        }
        if (known) {
          body.write(texts, output, row);
        } else {
          output.setNull(row);
        }
      }
    };
  }

  /** Writes a function's value for one row. */
  private interface Body {
    void write(String[] texts, DuckDBWritableVector output, long row);
  }
}
