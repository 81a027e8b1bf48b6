package org.siglake.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SEMICOLON;

import java.util.Map;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.babel.Token;
import org.siglake.platform.SiglakeException;

/** Holds a caller's text to one condition on one row, with the same answer at every run. */
public final class RowPredicate {
  private static final Map<String, Integer> ZONE_ARGUMENTS =
      Map.of("timezone", 0, "at_time_zone", 1, "date_trunc", 2);

  /** A zone, alone or after a time, whose minutes an earlier release dropped. */
  private static final Pattern NAME_WITH_MINUTES =
      Pattern.compile(
          "(?i)^(?:\\d{4}-[-\\d]++[T ][\\d:.]++ ++)?(?:UTC|GMT)[+-]\\d\\d?:?(?!00)[0-5]\\d$");

  private static final Pattern WHOLE_DAYS =
      Pattern.compile("(?i)(?:day|week|month|quarter|year)s?");

  private RowPredicate() {}

  /** Passes only a text that stays within brackets put around it, each on a line of its own. */
  public static void requireEnclosed(String predicate) {
    if (!UTF_8.newEncoder().canEncode(predicate)) {
      throw SiglakeException.invalid(
          "The predicate has half of a surrogate pair, which is no character. Check its \\u escapes.");
    }
    SqlText text = new SqlText(predicate);
    if (text.size() == 0) {
      throw SiglakeException.invalid("The predicate is empty. For every row, write true.");
    }
    int depth = 0;
    for (int i = 0; i < text.size(); i++) {
      Token token = text.token(i);
      depth += SqlText.bracket(token);
      if (depth < 0 || token.kind == SEMICOLON) {
        throw SqlErrors.at(
            token,
            "The predicate must be one expression, which ends before this \"%s\"."
                .formatted(token.image));
      }
      if (JsonPaths.isPath(token)
          && (text.word(i - 1).equals("->") || text.word(i - 2).equals("->"))) {
        throw SqlErrors.at(
            token,
            "After an arrow, %1$s could be a path or a key. Write json_value(attributes, %1$s) for the path, or attr_get for the key."
                .formatted(token.image));
      }
      if (token.image.equals("'") || token.image.equals("\"")) {
        throw SqlErrors.at(token, "This quote is never closed.");
      }
    }
    if (depth > 0) {
      throw SqlErrors.at(text.token(text.size()), "A bracket is never closed.");
    }
  }

  public static void requireRepeatable(SqlNode node) {
    if (node.isA(SqlKind.QUERY)) {
      throw SqlErrors.at(
          node,
          "The predicate cannot have a subquery. Run that first, and list its values with IN.");
    }
    if (Functions.name(node).equals("random")) {
      throw SqlErrors.at(
          node, "The predicate cannot call random(): it must choose the same rows each time.");
    }
    if (Trees.makesRows(node)) {
      throw SqlErrors.at(node, "The predicate cannot call a function that gives rows.");
    }
    if (Trees.string(node).filter(NAME_WITH_MINUTES.asMatchPredicate()).isPresent()) {
      throw SqlErrors.at(
          node, "In the predicate, write an offset with minutes as '+05:30', without UTC or GMT.");
    }
    if (node instanceof SqlCall call) {
      requirePlainZone(call);
    }
    Trees.children(node).forEach(RowPredicate::requireRepeatable);
  }

  /** A task may have been accepted by a release that gave these forms another meaning. */
  private static void requirePlainZone(SqlCall call) {
    String name = Functions.name(call);
    int zone = ZONE_ARGUMENTS.getOrDefault(name, Integer.MAX_VALUE);
    if (zone >= call.operandCount()) {
      return;
    }
    if (Trees.string(call.operand(zone)).isEmpty()) {
      throw SqlErrors.at(
          call, "The predicate takes a zone only as a string such as 'Asia/Kolkata' or '+05:30'.");
    }
    if (name.equals("date_trunc")
        && Trees.string(call.operand(0)).filter(WHOLE_DAYS.asMatchPredicate()).isEmpty()) {
      throw SqlErrors.at(
          call,
          "In the predicate, date_trunc with a zone takes a day or more, since an hour can come twice. Compare the time with two bounds.");
    }
  }
}
