package org.siglake.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.APPROX_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.ARRAY;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.FALSE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.NULL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.TRUE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.UNSIGNED_INTEGER_LITERAL;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.babel.Token;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.JsonNode;

/**
 * Puts the values of a request in the places of {@code $1} or {@code ?}. Each becomes the tokens of
 * a literal after the text has been split, so that it is never read as SQL, and prunes as a
 * constant does. One instance serves one statement.
 */
final class Parameters {
  private static final Pattern NUMBERED = Pattern.compile("\\$\\d{1,9}");

  /** Words that are names elsewhere, and that a value follows. */
  private static final Set<String> BEFORE_VALUES =
      Keywords.words("by escape first for interval next qualify range rows timestamp to zone ?");

  /** Past this a number is a double, and is not written out. */
  private static final int MAX_DIGITS = 38;

  private final SqlText text;
  private final List<JsonNode> values;
  private final long maxLength;
  private final List<Token> bound = new ArrayList<>();
  private long length;
  private int unnumbered;
  private int highest;

  private Parameters(SqlText text, List<JsonNode> values, long maxLength) {
    this.text = text;
    this.values = values;
    this.maxLength = maxLength;
  }

  /** The tokens before an index, with the values among them. */
  static SqlText bind(SqlText text, int end, List<JsonNode> values, long maxLength) {
    Parameters parameters = new Parameters(text, values, maxLength);
    for (int i = 0; i < end; i++) {
      parameters.take(i);
    }
    if (parameters.highest < values.size()) {
      throw SiglakeException.invalid(
          "\"params\" has %s, but the query takes %s. Write $1 or ? for each, outside quotes.",
          count(values.size()), parameters.highest);
    }
    parameters.bound.add(text.token(end));
    return new SqlText(parameters.bound);
  }

  /** A number in ORDER BY or GROUP BY would otherwise choose a column. */
  static void refuseAsPositions(@Nullable SqlNodeList keys, SqlText text) {
    for (SqlNode key : requireNonNullElse(keys, SqlNodeList.EMPTY)) {
      SqlNode value = Trees.withoutDirection(key);
      if (value instanceof SqlLiteral && text.firstWord(value).matches("\\?|\\$\\d+")) {
        throw SqlErrors.at(
            value, "A parameter is a value, and cannot choose a column. Write the column's name.");
      }
    }
  }

  private void take(int index) {
    Token token = text.token(index);
    int number;
    if (token.kind == HOOK && !isOperator(index)) {
      number = ++unnumbered;
    } else if (NUMBERED.matcher(token.image).matches()) {
      number = Integer.parseInt(token.image.substring(1));
    } else {
      bound.add(token);
      return;
    }
    boolean mixed = token.kind == HOOK ? highest >= number : unnumbered > 0;
    if (mixed) {
      throw SqlErrors.at(token, "A query cannot have both $1 and ? as parameters. Use one kind.");
    }
    if (number < 1 || number > values.size()) {
      throw SqlErrors.at(
          token,
          "There is no value for parameter %s: \"params\" has %s, counted from 1."
              .formatted(number, count(values.size())));
    }
    highest = Math.max(highest, number);
    value(token, values.get(number - 1));
  }

  /** The operator {@code ?} stands between two operands, where no value can. */
  private boolean isOperator(int index) {
    String before = text.word(index - 1);
    boolean afterValue = before.equals("?") && bound.get(bound.size() - 1).kind != HOOK;
    return text.endsOperand(index - 1)
        && (Set.of("|", "&").contains(text.word(index + 1))
            || text.token(index + 1).kind == QUOTED_STRING
            || (text.startsOperand(index + 1) && (afterValue || !BEFORE_VALUES.contains(before))));
  }

  private void value(Token place, JsonNode value) {
    switch (value.getNodeType()) {
      case NULL -> add(place, NULL, "null");
      case BOOLEAN -> add(place, value.booleanValue() ? TRUE : FALSE, value.toString());
      case NUMBER -> number(place, value.decimalValue());
      case STRING -> string(place, value.stringValue());
      case ARRAY -> array(place, value);
      default -> string(place, value.toString());
    }
  }

  private void string(Token place, String value) {
    if (!UTF_8.newEncoder().canEncode(value)) {
      throw SqlErrors.at(
          place,
          "This parameter has half of a surrogate pair, which is no character. Check its \\u escapes.");
    }
    add(place, QUOTED_STRING, SqlText.literal(value));
  }

  private void number(Token place, BigDecimal number) {
    if (Math.abs((long) number.scale()) > MAX_DIGITS) {
      add(place, APPROX_NUMERIC_LITERAL, number.toString());
    } else {
      int kind = number.scale() > 0 ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
      add(place, kind, number.toPlainString());
    }
  }

  private void array(Token place, JsonNode elements) {
    add(place, ARRAY, "array");
    add(place, LBRACKET, "[");
    for (int i = 0; i < elements.size(); i++) {
      if (i > 0) {
        add(place, COMMA, ",");
      }
      value(place, elements.get(i));
    }
    add(place, RBRACKET, "]");
  }

  private void add(Token place, int kind, String image) {
    length += image.length();
    if (length > maxLength) {
      throw ErrorCode.TOO_LARGE.error(
          "The parameters, counted at each use, are longer than the limit of %s bytes on SQL text.",
          maxLength);
    }
    bound.add(SqlText.standIn(place, kind, image));
  }

  private static String count(int values) {
    return values + (values == 1 ? " value" : " values");
  }
}
