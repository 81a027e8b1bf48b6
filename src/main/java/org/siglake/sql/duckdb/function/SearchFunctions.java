package org.siglake.sql.duckdb.function;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.siglake.search.Network;
import org.siglake.sql.text.FieldValues;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.json.JsonMapper;

/** Each {@link SearchOperator} in DuckDB's SQL, and the functions in Java that those call. */
final class SearchFunctions {
  static final String VALUES = "siglake_values";
  static final String IN_NETWORK = "siglake_in_network";
  private static final String LIST = "from_json(" + VALUES + "($1, $2), '[\"VARCHAR\"]')";

  private SearchFunctions() {}

  static String template(SqlCall call, SearchOperator operator) {
    return switch (operator.name()) {
      case VALUES -> "list_filter(" + LIST + ", lambda \"$value\": \"$value\" IS NOT NULL)";
      case ANY_ELEMENT -> anyElement(Trees.stringArgument(call, 1));
      case ELEMENT -> "\"$element\"";
      case IN_NETWORK -> IN_NETWORK + "($1, $2)";
      case SELDOM -> "$1";
    };
  }

  /** Only the rows that may have an array there go to Java. */
  private static String anyElement(String path) {
    String test = "(len(list_filter(" + LIST + ", lambda \"$element\": $3)) > 0)";
    return path.equals(FieldValues.EVERYWHERE)
        ? test
        : "(CASE WHEN regexp_matches($1, %s) THEN %s ELSE false END)"
            .formatted(Quoting.string(FieldValues.arrayScreen(path)), test);
  }

  /** As JSON, since a function in Java cannot return a list. */
  static void values(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    for (long row = 0; row < input.rowCount(); row++) {
      String json = input.vector(0).getString(row);
      List<@Nullable String> values =
          json == null ? List.of() : FieldValues.at(json, input.vector(1).getString(row));
      output.setString(row, JsonMapper.shared().writeValueAsString(values));
    }
  }

  static void inNetwork(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    if (input.rowCount() == 0) {
      return;
    }
    Network network = Network.decode(input.vector(1).getString(0));
    for (long row = 0; row < input.rowCount(); row++) {
      String text = input.vector(0).getString(row);
      output.setBoolean(row, text != null && network.occursIn(text));
    }
  }
}
