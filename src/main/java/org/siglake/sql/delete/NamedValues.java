package org.siglake.sql.delete;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.Trees;

/**
 * The values by which a condition chooses its rows, as regular expressions for text that quotes
 * one. Names of attributes, bounds and the values that it excludes are none of them.
 */
public final class NamedValues {
  /** Shorter numbers are in every other query, as limits and positions. */
  private static final int MIN_DIGITS = 4;

  /** So is any letter or two. */
  private static final int MIN_PART_LENGTH = 3;

  private static final int VALUES_PER_EXPRESSION = 500;

  /** A value goes on past one of these if a letter or a digit follows, as an address does. */
  private static final String JOINERS = "._@+-";

  private static final String START =
      "(?:^|[^\\pL\\pN%1$s]|(?:^|[^\\pL\\pN])[%1$s])".formatted(JOINERS);
  private static final String END =
      "(?:$|[^\\pL\\pN%1$s]|[%1$s](?:$|[^\\pL\\pN]))".formatted(JOINERS);

  private final Set<String> wholes = new LinkedHashSet<>();
  private final Set<String> parts = new LinkedHashSet<>();

  private NamedValues() {}

  /** Any of the expressions may match. There are none if the plan's WHERE names no value. */
  public static List<String> expressions(QueryPlan plan) {
    NamedValues values = new NamedValues();
    values.collect(requireNonNull(((SqlSelect) plan.tree()).getWhere()), /* excluding= */ false);
    values.parts.removeIf(part -> part.length() < MIN_PART_LENGTH);
    return Stream.concat(anyOf(values.wholes, START, END), anyOf(values.parts, "", "")).toList();
  }

  private static Stream<String> anyOf(Set<String> values, String before, String after) {
    return Lists.partition(List.copyOf(values), VALUES_PER_EXPRESSION).stream()
        .map(some -> "(?i)%s(?:%s)%s".formatted(before, String.join("|", some), after));
  }

  private void collect(SqlNode node, boolean excluding) {
    if (node instanceof SqlCall call && excluding == isNegativeTest(call)) {
      take(call);
    }
    Trees.children(node)
        .forEach(child -> collect(child, excluding != ExactReading.isNegation(node)));
  }

  private static boolean isNegativeTest(SqlCall call) {
    return call.isA(Set.of(SqlKind.NOT_EQUALS, SqlKind.NOT_IN, SqlKind.IS_DISTINCT_FROM))
        || call.getOperator().getName().matches("NOT I?LIKE|NEGATED.*");
  }

  private void take(SqlCall call) {
    if (call.getOperator() instanceof MatchOperator operator) {
      takeWords(operator.match());
      return;
    }
    switch (call.getKind()) {
      case EQUALS, NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM ->
          call.getOperandList().forEach(this::takeWhole);
      case IN, NOT_IN -> Trees.children(call.operand(1)).forEach(this::takeWhole);
      case LIKE -> text(call.operand(1)).ifPresent(this::takeLike);
      case POSIX_REGEX_CASE_SENSITIVE, POSIX_REGEX_CASE_INSENSITIVE -> takeExpression(call);
      default -> {
        switch (Functions.name(call)) {
          case "contains", "starts_with", "ends_with", "strpos" ->
              text(call.operand(1)).ifPresent(part -> parts.add(escape(part)));
          case "regexp_like", "regexp_matches" -> takeExpression(call);
          default -> {}
        }
      }
    }
  }

  private void takeWords(TextMatch match) {
    List<String> words =
        Stream.of(match.query().strip().split("\\s+")).map(NamedValues::escape).toList();
    switch (match.mode()) {
      case TERMS, ANY -> wholes.addAll(words);
      case PHRASE -> wholes.add(String.join("\\s+", words));
      case PREFIX, WILDCARD -> parts.add(String.join("\\s+", words));
    }
  }

  private void takeWhole(SqlNode value) {
    text(value).ifPresent(whole -> wholes.add(escape(whole)));
    Trees.decimal(value)
        .filter(number -> number.precision() >= MIN_DIGITS)
        .ifPresent(number -> wholes.add(escape(number.abs().toPlainString())));
  }

  private void takeLike(String pattern) {
    String inner = pattern.replaceAll("^%+|%+$", "").replace("\\", "");
    parts.add(escape(inner).replace("\\%", ".*").replace("\\_", "\\\\?."));
  }

  /** The expression as it was typed, and the same less its anchors and escapes. */
  private void takeExpression(SqlCall test) {
    text(test.operand(1))
        .ifPresent(
            expression -> {
              parts.add(escape(expression));
              parts.add(
                  escape(expression.replaceAll("\\\\[bAz]|^\\^|\\$$|\\\\(?=\\p{Punct})", "")));
            });
  }

  /** A string, also within a call such as {@code lower}, unless it is all blanks and signs. */
  private static Optional<String> text(SqlNode node) {
    return Set.of("lower", "upper", "trim").contains(Functions.name(node))
        ? text(((SqlCall) node).operand(0))
        : Trees.string(node).filter(text -> !text.matches("[\\p{Punct}\\s]*"));
  }

  /** SQL doubles a quote, and an error message may not. */
  private static String escape(String text) {
    return text.replaceAll("[\\p{Punct}&&[^']]", "\\\\$0").replace("'", "'+");
  }
}
