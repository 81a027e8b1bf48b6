package org.siglake.sql.dialect;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.siglake.sql.tree.Trees;
import org.siglake.tokenizer.Tokenizer;

/** What the templates of all dialects have in common. {@link ExpressionWriter#fill} fills them. */
public final class CommonTemplates {
  /** For each lower-case character, the others that the tokenizer turns into it. */
  private static final Map<Integer, List<Integer>> CAPITALS =
      IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
          .filter(c -> Tokenizer.lowerCase(c) != c)
          .boxed()
          .collect(Collectors.groupingBy(Tokenizer::lowerCase));

  private static final String SPECIAL_IN_A_CLASS = "[]\\^-&";

  private CommonTemplates() {}

  /** Reads lines of a name, spaces and a template. */
  public static Map<String, String> table(String rows) {
    return rows.lines()
        .map(row -> row.split(" +", 2))
        .collect(Collectors.toUnmodifiableMap(row -> row[0], row -> row[1]));
  }

  public static String between(SqlBetweenOperator between) {
    String test =
        between.flag == SqlBetweenOperator.Flag.SYMMETRIC
            ? "($1 BETWEEN $2 AND $3 OR $1 BETWEEN $3 AND $2)"
            : "($1 BETWEEN $2 AND $3)";
    return between.isNegated() ? "(NOT " + test + ")" : test;
  }

  /** A backslash escapes by default, but ESCAPE can cost an engine its fast paths. */
  public static String escape(SqlCall like) {
    if (like.operandCount() == 3) {
      return " ESCAPE $3";
    }
    boolean plain = Trees.string(like.operand(1)).filter(text -> !text.contains("\\")).isPresent();
    return plain ? "" : " ESCAPE '\\'";
  }

  /** A test for a regular expression, or its opposite if the operator is such. */
  public static String negated(String operator, String test) {
    return operator.startsWith("NEGATED") ? "(NOT " + test + ")" : test;
  }

  /** A regular expression for each composed text whose lower case is this one. */
  public static String inAnyCase(String folded) {
    StringBuilder pattern = new StringBuilder();
    for (int c : folded.codePoints().toArray()) {
      pattern.append(SPECIAL_IN_A_CLASS.indexOf(c) < 0 ? "[" : "[\\").appendCodePoint(c);
      CAPITALS.getOrDefault(c, List.of()).forEach(pattern::appendCodePoint);
      pattern.append(']');
    }
    return pattern.toString();
  }
}
