package org.siglake.sql.syntax;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * The functions that give rows. Each column is {@code unnest} of an array, so that the engine's
 * guards see its size, and the columns of one SELECT advance together.
 */
public final class SetFunctions {
  /** For each function of one kind of argument, those that make the arrays of its columns. */
  private static final Map<String, List<String>> ARRAYS = new HashMap<>();

  static {
    define(Functions.EACH_MEMBER, Functions.JSON_KEYS, Functions.JSON_VALUES);
    define(Functions.EACH_KEY, Functions.JSON_KEYS);
    define(Functions.EACH_ELEMENT, Functions.JSON_ELEMENTS);
    define("string_to_table", "string_to_array");
    define("regexp_split_to_table", "regexp_split_to_array");
  }

  private SetFunctions() {}

  public static SqlCall rowsOf(SqlNode array, SqlParserPos position) {
    return Functions.call("unnest", position, array);
  }

  static boolean has(String name) {
    return ARRAYS.containsKey(name) || name.equals("generate_series") || name.equals("unnest");
  }

  /** A call in a select list. */
  static SqlCall asValue(String name, List<SqlNode> arguments, SqlParserPos position) {
    List<SqlNode> arrays = arrays(name, arguments, position);
    if (arrays.size() > 1) {
      throw SqlErrors.at(position, name + " gives several columns here, so it goes in FROM.");
    }
    return rowsOf(arrays.get(0), position);
  }

  static List<SqlNode> arrays(String name, List<SqlNode> arguments, SqlParserPos position) {
    if (name.equals("unnest")) {
      return arguments;
    }
    if (name.equals("generate_series")) {
      return List.of(series(arguments, position));
    }
    return requireNonNull(ARRAYS.get(name)).stream()
        .<SqlNode>map(array -> Functions.call(array, position, arguments.toArray(SqlNode[]::new)))
        .toList();
  }

  /** The names that PostgreSQL gives the columns. */
  static List<String> columns(String name, int count, String alias) {
    List<String> arrays = ARRAYS.getOrDefault(name, List.of());
    if (arrays.contains(Functions.JSON_VALUES)) {
      return List.of("key", "value");
    }
    if (arrays.contains(Functions.JSON_ELEMENTS)) {
      return List.of("value");
    }
    return count == 1 ? List.of(alias) : Collections.nCopies(count, name);
  }

  /** The numbers from 1 to the length of the longest array. */
  static SqlNode ordinals(List<SqlNode> arrays) {
    SqlParserPos position = arrays.get(0).getParserPosition();
    SqlNode[] lengths =
        arrays.stream()
            .map(array -> Functions.call("cardinality", position, array))
            .toArray(SqlNode[]::new);
    SqlNode longest = Functions.call("greatest", position, lengths);
    return series(List.of(Trees.number(1, position), longest), position);
  }

  /** A string can only be a time, or an interval as the step. */
  private static SqlNode series(List<SqlNode> given, SqlParserPos position) {
    SqlNode start = Trees.typed(given.get(0), CastType.TIMESTAMP);
    SqlNode stop = Trees.typed(given.get(1), CastType.TIMESTAMP);
    SqlNode step =
        given.size() > 2 ? Trees.typed(given.get(2), CastType.INTERVAL) : Trees.number(1, position);
    return given.size() > 3
        ? Functions.call(Functions.SERIES, position, start, stop, step, given.get(3))
        : Functions.call(Functions.SERIES, position, start, stop, step);
  }

  private static void define(String names, String... arrays) {
    Keywords.words(names).forEach(name -> ARRAYS.put(name, List.of(arrays)));
  }
}
