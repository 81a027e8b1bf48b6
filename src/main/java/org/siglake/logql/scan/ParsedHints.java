package org.siglake.logql.scan;

import static java.util.Comparator.comparingInt;
import static org.siglake.sql.tree.SelectBuilder.text;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.logql.pipeline.Comparison;
import org.siglake.logql.pipeline.JsonFields;
import org.siglake.logql.pipeline.LabelChoice;
import org.siglake.logql.pipeline.LabelFilter;
import org.siglake.logql.pipeline.LabelFormat;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.pipeline.Logfmt;
import org.siglake.logql.pipeline.Parser;
import org.siglake.logql.pipeline.Stage;
import org.siglake.logql.pipeline.Unwrap;
import org.siglake.logql.text.LabelNames;
import org.siglake.logql.text.Quantity;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Trees;

/**
 * Finds in SQL the lines that can pass a filter on parsed labels, and perhaps others. So files are
 * pruned, and few lines are parsed.
 *
 * @param before the stages that run before the filter
 */
record ParsedHints(StoredConditions stored, List<Stage> before) {
  /** Text that is written the same inside quotes, unless by an escape of four digits. */
  private static final Pattern PLAIN = Pattern.compile("[\\w .:@-]+");

  Condition of(Stage filter) {
    if (filter instanceof LabelFilter.Pair pair) {
      return pair.both()
          ? of(pair.left()).and(of(pair.right()))
          : of(pair.left()).or(of(pair.right()));
    }
    if (filter instanceof LabelMatcher matcher
        && matcher.isEquality()
        && matcher.value().isEmpty()) {
      return matcher.name().equals(LabelNames.ERROR) && failsUnlessJson()
          ? isObject()
          : Condition.TRUE;
    }
    if (filter instanceof LabelMatcher matcher && !matcher.matches("")) {
      boolean plain = matcher.isEquality() && PLAIN.matcher(matcher.value()).matches();
      return either(
          matcher.name(), () -> plain ? mayHold(matcher.value()) : mayHaveKey(matcher.name()));
    }
    if (filter instanceof LabelFilter.Numeric test) {
      return either(test.name(), () -> mayHaveKey(test.name()).and(plainlyFails(test).not()));
    }
    return filter instanceof Unwrap unwrap
        ? either(unwrap.name(), () -> mayHaveKey(unwrap.name()))
        : Condition.TRUE;
  }

  /** The label was stored, or else parsed from the stored line. */
  private Condition either(String label, Supplier<Condition> ofLine) {
    boolean intact = true;
    for (Stage stage : before) {
      intact &= !stage.changesLine();
      boolean sets = stage.mayChange(label) && !(stage instanceof LabelChoice);
      if (LabelNames.isError(label) || (sets && !(intact && stage instanceof Parser))) {
        return Condition.TRUE;
      }
    }
    List<Parser> parsers = parsers(label);
    boolean onlyJson = parsers.stream().allMatch(JsonFields.class::isInstance);
    return stored
        .mayHave(label)
        .or(
            parsers.isEmpty()
                ? Condition.FALSE
                : (onlyJson ? isObject() : Condition.TRUE).and(ofLine.get()));
  }

  /** Whether a line that is no JSON object has an error by now. */
  private boolean failsUnlessJson() {
    return before.stream().anyMatch(JsonFields.class::isInstance)
        && before.stream()
            .noneMatch(
                stage ->
                    stage.changesLine()
                        || stage instanceof LabelChoice
                        || stage instanceof LabelFormat)
        && before.stream()
            .noneMatch(
                stage ->
                    stage instanceof Parser parser && parser.names().contains(LabelNames.ERROR));
  }

  private Condition isObject() {
    return new Condition(
        () -> call("starts_with", call("ltrim", line(), text(" \t\r\n")), text("{")));
  }

  private List<Parser> parsers(String label) {
    return before.stream()
        .filter(stage -> stage instanceof Parser && stage.mayChange(label))
        .map(Parser.class::cast)
        .toList();
  }

  private boolean isNamedByLine(String label) {
    return parsers(label).stream().allMatch(parser -> parser.names().isEmpty());
  }

  private Condition mayHaveKey(String label) {
    String word = longestWord(label);
    return isNamedByLine(label) && !word.isEmpty() ? mayHold(word) : Condition.TRUE;
  }

  private Condition mayHold(String text) {
    return Condition.of(this::line, "contains", text).or(hasEscape());
  }

  private Condition hasEscape() {
    return Condition.of(this::line, "contains", "\\u00");
  }

  /** Finds lines in which the key comes once, with a whole number that fails the test. */
  private Condition plainlyFails(LabelFilter.Numeric test) {
    String word = longestWord(test.name());
    if (test.kind() != Quantity.NUMBER
        || !isNamedByLine(test.name())
        || word.isEmpty()
        || test.bound() != (int) test.bound()) {
      return Condition.FALSE;
    }
    String pair = "(?:\"%1$s\" *: *| %1$s=)(\\d{1,9})(?:[,}]| |$)".formatted(test.name());
    Condition fails =
        new Condition(
            () ->
                call(
                    opposite(test.comparison()),
                    Trees.tryCast(
                        call("regexp_extract", line(), text(pair), number(1)), CastType.BIGINT),
                    number((long) test.bound())));
    Supplier<SqlNode> rest =
        () ->
            call(
                "substr",
                line(),
                call(SqlStdOperatorTable.PLUS, call("strpos", line(), text(word)), number(1)));
    // In logfmt, a comma or a brace would be part of the value.
    Condition runsOn =
        Condition.of(this::line, "regexp_matches", " %s=\\d+[,}]".formatted(test.name()));
    boolean logfmt = parsers(test.name()).stream().anyMatch(Logfmt.class::isInstance);
    return fails.and(
        Condition.of(rest, "contains", word)
            .or(hasEscape())
            .or(logfmt ? runsOn : Condition.FALSE)
            .not());
  }

  private static SqlOperator opposite(Comparison comparison) {
    return switch (comparison) {
      case EQUAL -> SqlStdOperatorTable.NOT_EQUALS;
      case UNEQUAL -> SqlStdOperatorTable.EQUALS;
      case LESS -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
      case AT_MOST -> SqlStdOperatorTable.GREATER_THAN;
      case GREATER -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case AT_LEAST -> SqlStdOperatorTable.LESS_THAN;
    };
  }

  /** An underscore in a label may stand for any other character in a key. */
  private static String longestWord(String label) {
    return Collections.max(
        Splitter.on('_').splitToList(LabelNames.original(label)), comparingInt(String::length));
  }

  private SqlNode line() {
    return stored.line();
  }

  private static SqlNode number(long value) {
    return Trees.number(value, SqlParserPos.ZERO);
  }
}
