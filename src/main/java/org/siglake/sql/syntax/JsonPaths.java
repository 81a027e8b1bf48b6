package org.siglake.sql.syntax;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.Token;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** Turns a path into calls of {@code attr_get}, so that it is as fast and finds the same names. */
final class JsonPaths {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.(?<bare>[^.\\[\\]\"*?()\\s]++)|\\.\"(?<quoted>[^\"\\\\]*+)\""
              + "|\\[(?<quote>['\"])(?<key>[^'\"\\\\]*+)\\k<quote>]|\\[#?(?<index>-?\\d{1,9})]|\\[last]");

  private static final int MAX_STEPS = 100;

  private JsonPaths() {}

  /** Whether the string after an arrow is a path. Keys such as {@code $ref} are none. */
  static boolean isPath(Token string) {
    return string.image.startsWith("'$.") || string.image.startsWith("'$[");
  }

  /**
   * A call of a function in {@link Functions#OF_PATH}. What does not start as a path does is a key.
   */
  static SqlCall follow(SqlCall call) {
    SqlNode json = call.operand(0);
    SqlParserPos position = call.getParserPosition();
    String path = Trees.stringArgument(call, 1).replaceFirst("^(?:lax|strict) +(?=\\$)", "");
    if (path.startsWith("/")) {
      throw unreadable(call, path, 0);
    }
    if (!path.matches("(?s)\\$([.\\[].*)?")) {
      return Functions.call("attr_get", position, json, call.operand(1));
    }
    List<String> keys = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 1, steps = 1; at < path.length(); at = step.end(), steps++) {
      if (!step.region(at, path.length()).lookingAt() || steps > MAX_STEPS) {
        throw unreadable(call, path, at);
      }
      Optional<String> key =
          Stream.of("bare", "quoted", "key").map(step::group).filter(Objects::nonNull).findFirst();
      if (key.isPresent()) {
        keys.add(key.get());
      } else {
        long index = Long.parseLong(requireNonNullElse(step.group("index"), "-1"));
        json = element(member(json, keys, position), index, position);
        keys.clear();
      }
    }
    return (SqlCall)
        (path.equals("$") ? Trees.cast(json, CastType.TEXT) : member(json, keys, position));
  }

  /**
   * A call of a function in {@link Functions#OF_KEYS}. A number names an element, or else a key.
   */
  static SqlCall followKeys(SqlCall call) {
    SqlNode json = call.operand(0);
    SqlParserPos position = call.getParserPosition();
    if (call.operandCount() == 2
        && Trees.string(call.operand(1)).filter(JsonPaths::isNumber).isEmpty()) {
      return Trees.string(call.operand(1)).isPresent()
          ? follow(call)
          : Functions.call("attr_get", position, json, call.operand(1));
    }
    List<String> keys = new ArrayList<>();
    for (int i = 1; i < call.operandCount(); i++) {
      String key = Trees.stringArgument(call, i);
      if (isNumber(key)) {
        SqlNode parent = member(json, keys, position);
        SqlNode element = element(parent, Long.parseLong(key), position);
        json =
            Functions.call("coalesce", position, element, member(parent, List.of(key), position));
        keys.clear();
      } else {
        keys.add(key);
      }
    }
    return (SqlCall) member(json, keys, position);
  }

  static SqlNode member(SqlNode json, List<String> keys, SqlParserPos position) {
    return keys.isEmpty()
        ? json
        : Functions.call(
            "attr_get", position, json, Trees.literal(String.join(".", keys), position));
  }

  private static SqlNode element(SqlNode json, long index, SqlParserPos position) {
    return Functions.call("json_array_element_text", position, json, Trees.number(index, position));
  }

  private static boolean isNumber(String key) {
    return key.matches("-?\\d{1,9}");
  }

  private static SiglakeException unreadable(SqlCall call, String path, int at) {
    return SqlErrors.at(
        call.<SqlNode>operand(1),
        "Cannot read the path '%s' at its character %s. A path has up to %s keys and numbers, as in"
            + " '$.a.\"b c\"[0]'. For every element, put jsonb_array_elements_text in FROM.",
        path,
        at + 1,
        MAX_STEPS);
  }
}
