package org.siglake.sql.optimizer;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.index.RowMatches;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.TimeBounds;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.text.FieldValues;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;

/**
 * Turns SQL on one table into a {@link Condition}. Whatever is not understood may hold on any row.
 * Not thread-safe.
 */
final class ConditionTranslator {
  /** Each value or time costs a read or a trip to the engine. */
  private static final int MAX_LEAVES = 192;

  private static final Set<SqlKind> STRICT_TESTS = Set.of(SqlKind.EQUALS, SqlKind.IN, SqlKind.LIKE);

  private final String alias;
  private final TableView table;
  private final Schema columns;
  private final TimeConstants times;
  private final LevelAndOrderConditions exact;
  private int leaves;
  private boolean settled = true;
  private boolean searchesText;

  ConditionTranslator(String alias, Relation relation, TableView table, TimeConstants times) {
    this.alias = alias;
    this.table = table;
    this.columns = relation.unconvertedColumns(table);
    this.times = times;
    this.exact = new LevelAndOrderConditions(alias, relation, table);
  }

  /** Whether accelerators could settle everything so far for every row. */
  boolean isSettled() {
    return settled;
  }

  boolean searchesText() {
    return searchesText;
  }

  /** The rows on which SQL has a value, which is true or false and never null. */
  Condition is(boolean value, SqlNode sql) {
    if (sql instanceof SqlLiteral literal && literal.getValue() instanceof Boolean truth) {
      return truth == value ? Condition.ALWAYS : Condition.ALWAYS.complement();
    }
    if (value && SearchOperator.is(sql, SearchOperator.Name.SELDOM)) {
      // The few rows that it leaves in doubt are no reason to scan the others.
      boolean before = settled;
      Condition seldom = is(true, ((SqlCall) sql).operand(0));
      settled = before;
      return seldom;
    }
    if (!(sql instanceof SqlCall call)) {
      return unknown();
    }
    return switch (call.getKind()) {
      case AND, OR -> {
        List<Condition> sides = List.of(is(value, call.operand(0)), is(value, call.operand(1)));
        yield (call.getKind() == SqlKind.AND) == value
            ? Condition.all(sides)
            : Condition.any(sides);
      }
      case NOT -> is(!value, call.operand(0));
      case IS_TRUE, IS_NOT_TRUE -> {
        Condition truth = is(true, call.operand(0));
        yield (call.getKind() == SqlKind.IS_TRUE) == value ? truth : truth.complement();
      }
      default -> ++leaves > MAX_LEAVES ? unknown() : leaf(value, call);
    };
  }

  private Condition leaf(boolean value, SqlCall call) {
    Optional<Condition> known = exact.is(value, call);
    if (known.isPresent()) {
      return known.get();
    }
    if (call.getKind() == SqlKind.IS_NULL || call.getKind() == SqlKind.IS_NOT_NULL) {
      settled = false;
      Condition present = isNotNull(call.operand(0));
      return (call.getKind() == SqlKind.IS_NOT_NULL) == value ? present : present.complement();
    }
    if (value && SearchOperator.is(call, SearchOperator.Name.ANY_ELEMENT)) {
      settled = false;
      return anyElement(call);
    }
    if (!value || !isStrictTest(call)) {
      return test(value, call);
    }
    SqlNode subject = call.operand(0);
    if (Functions.name(subject).equals("coalesce") || subject instanceof SqlCase) {
      settled = false;
      return Condition.any(
              choices(subject).stream().map(choice -> is(true, with(call, choice))).toList())
          .necessary();
    }
    Condition possible = mayHave(subject);
    if (ValueEquality.of(call, alias).isPresent()) {
      // To list the paths of buffered rows would take as long as to find their values.
      possible = possible.inFilesOnly();
    }
    return Condition.all(List.of(possible, test(true, call)));
  }

  /** Whether a call tests its first operand, and is never true of a null. */
  private static boolean isStrictTest(SqlCall call) {
    return call.getOperator() instanceof MatchOperator
        || call.isA(STRICT_TESTS)
        || Set.of("starts_with", "ends_with", "contains").contains(Functions.name(call));
  }

  /** The expressions of which one gives the value of a CASE or a coalesce that is not null. */
  private static List<SqlNode> choices(SqlNode choice) {
    Stream<SqlNode> all =
        choice instanceof SqlCase cases
            ? Stream.concat(
                cases.getThenOperands().stream(), Stream.ofNullable(cases.getElseOperand()))
            : Trees.children(choice).stream();
    return all.filter(one -> !SqlUtil.isNullLiteral(one, false)).toList();
  }

  private static SqlCall with(SqlCall test, SqlNode subject) {
    List<SqlNode> operands = new ArrayList<>(test.getOperandList());
    operands.set(0, subject);
    return test.getOperator().createCall(test.getParserPosition(), operands);
  }

  private Condition isNotNull(SqlNode value) {
    return column(value)
        .map(
            column -> Condition.asking((index, rows) -> index.withAnyValue(column.fieldId(), rows)))
        .orElseGet(() -> mayHave(value).necessary());
  }

  /** Every row, unless the value is an attribute that a file is known to lack. */
  private Condition mayHave(SqlNode value) {
    return FieldReference.attribute(value, alias)
        .map(name -> FieldConditions.mayHave(table, name).checkedLater())
        .orElse(Condition.ALWAYS);
  }

  private Condition anyElement(SqlCall call) {
    Optional<NestedField> json = column(call.operand(0));
    String path = Trees.stringArgument(call, 1);
    if (json.isPresent() && path.isEmpty()) {
      return FieldConditions.mayBeArray(json.get());
    }
    if (json.isEmpty() || !json.get().name().equals(DocMapping.ATTRIBUTES)) {
      return Condition.UNKNOWN;
    }
    Condition arrays =
        path.equals(FieldValues.EVERYWHERE)
            ? Condition.ALWAYS
            : FieldConditions.mayHaveArray(table, path);
    return Condition.all(List.of(arrays, is(true, call.operand(2)))).necessary();
  }

  private Condition test(boolean value, SqlCall call) {
    if (call.getOperator() instanceof MatchOperator operator) {
      return text(call.operand(0))
          .map(text -> match(value, text, operator.match()))
          .orElseGet(this::unknown);
    }
    Optional<TimeRange> range = timeRange(call);
    if (range.isPresent()) {
      // The time column has no nulls.
      return value ? Condition.within(range.get()) : Condition.within(range.get()).complement();
    }
    Optional<Condition> equal = value ? equality(call) : Optional.empty();
    if (equal.isPresent()) {
      return equal.get();
    }
    settled = false;
    return value ? necessary(call) : Condition.UNKNOWN;
  }

  private Optional<Condition> equality(SqlCall call) {
    Optional<ValueEquality> equality = ValueEquality.of(call, alias);
    leaves += equality.map(found -> found.values().size() - 1).orElse(0);
    return equality
        .filter(found -> leaves <= MAX_LEAVES)
        .flatMap(found -> text(found.side()).map(found::condition));
  }

  private Condition match(boolean value, TextConditions text, TextMatch match) {
    settled &= text.settles(match);
    Condition matches = text.matches(match);
    return value ? matches : Condition.all(List.of(matches.complement(), text.isNotNull()));
  }

  private Condition necessary(SqlCall call) {
    if (call.getKind() == SqlKind.IN && call.operand(1) instanceof SqlNodeList list) {
      leaves += list.size();
      return leaves > MAX_LEAVES
          ? Condition.UNKNOWN
          : Condition.any(
              list.stream().map(item -> compare(SqlKind.EQUALS, call.operand(0), item)).toList());
    }
    if (call.isA(SqlKind.BINARY_COMPARISON) && call.operandCount() == 2) {
      return call.operand(0) instanceof SqlLiteral
          ? compare(call.getKind().reverse(), call.operand(1), call.operand(0))
          : compare(call.getKind(), call.operand(0), call.operand(1));
    }
    return pieces(call)
        .map(List::of)
        .or(() -> expression(call).flatMap(RegexLiterals::of))
        .flatMap(
            choices ->
                text(call.operand(0))
                    .map(text -> Condition.any(choices.stream().map(text::hasPieces).toList())))
        .orElse(Condition.UNKNOWN);
  }

  /** The regular expression that a call looks for, with its flag if it has one. */
  private static Optional<String> expression(SqlCall call) {
    if (call.operandCount() != 2) {
      return Optional.empty();
    }
    boolean plain =
        call.getOperator().equals(SqlStdOperatorTable.POSIX_REGEX_CASE_SENSITIVE)
            || Set.of("regexp_like", "regexp_matches").contains(Functions.name(call));
    boolean anyCase = call.getOperator().equals(SqlStdOperatorTable.POSIX_REGEX_CASE_INSENSITIVE);
    return Trees.string(call.operand(1))
        .filter(text -> plain || anyCase)
        .map(text -> anyCase ? RegexLiterals.ANY_CASE + text : text);
  }

  /** What a pattern asks for, as {@link TextConditions#hasPieces} takes it. */
  private static Optional<List<String>> pieces(SqlCall call) {
    Optional<String> argument =
        call.operandCount() == 2 ? Trees.string(call.operand(1)) : Optional.empty();
    if (call.getOperator() instanceof SqlLikeOperator like && call.getKind() == SqlKind.LIKE) {
      // Beyond ASCII, the engine's idea of lower case may not be the tokenizer's.
      return argument
          .filter(pattern -> !like.isNegated() && !pattern.contains("\\"))
          .filter(pattern -> like.isCaseSensitive() || pattern.chars().allMatch(c -> c < 0x80))
          .map(pattern -> List.of(pattern.split("[%_]", -1)));
    }
    return switch (Functions.name(call)) {
      case "starts_with" -> argument.map(text -> List.of(text, ""));
      case "ends_with" -> argument.map(text -> List.of("", text));
      case "contains" -> argument.map(text -> List.of("", text, ""));
      default -> Optional.empty();
    };
  }

  private Condition compare(SqlKind kind, SqlNode side, SqlNode constant) {
    Optional<String> text = Trees.string(constant);
    if (text.isEmpty()) {
      return compareAsNumber(kind, side, constant);
    }
    return (kind == SqlKind.EQUALS ? text(side) : Optional.<TextConditions>empty())
        .map(tokens -> tokens.hasPieces(List.of(text.get())))
        .orElse(Condition.UNKNOWN);
  }

  /** The engine prunes by the bounds of a declared column, but cannot see those of a stand-in. */
  private Condition compareAsNumber(SqlKind kind, SqlNode side, SqlNode constant) {
    Optional<String> attribute = AttributeCalls.castToNumber(side, alias);
    double bound = Trees.decimal(constant).map(BigDecimal::doubleValue).orElse(Double.MAX_VALUE);
    if (attribute.isEmpty() || Math.abs(bound) > 1e15) {
      return Condition.UNKNOWN;
    }
    boolean below = kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
    boolean above = kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    if (!below && !above && kind != SqlKind.EQUALS) {
      return Condition.UNKNOWN;
    }
    long min = below ? Long.MIN_VALUE : (long) Math.floor(bound);
    long max = above ? Long.MAX_VALUE : (long) Math.ceil(bound);
    return (file, rows) ->
        file.standIn(attribute.get())
            .filter(column -> column.type() == Promotion.Type.INT)
            .flatMap(
                column ->
                    file.index()
                        .map(index -> index.withValueBetween(column.fieldId(), min, max, rows)))
            .orElse(RowMatches.atMost(rows));
  }

  private Optional<TimeRange> timeRange(SqlCall call) {
    if (call.getOperator() instanceof SqlBetweenOperator between) {
      if (between.isNegated()
          || between.flag == SqlBetweenOperator.Flag.SYMMETRIC
          || !isTime(call.operand(0))) {
        return Optional.empty();
      }
      OptionalLong from = times.ofConstant(call.operand(1));
      OptionalLong to = times.ofConstant(call.operand(2));
      return from.isPresent() && to.isPresent()
          ? Optional.of(new TimeRange(from.getAsLong(), to.getAsLong()))
          : Optional.empty();
    }
    if (!call.isA(SqlKind.BINARY_COMPARISON)
        || !(isTime(call.operand(0)) || isTime(call.operand(1)))) {
      return Optional.empty();
    }
    boolean timeFirst = isTime(call.operand(0));
    OptionalLong constant = times.ofConstant(call.operand(timeFirst ? 1 : 0));
    SqlKind kind = timeFirst ? call.getKind() : call.getKind().reverse();
    return constant.isEmpty() ? Optional.empty() : TimeBounds.of(kind, constant.getAsLong());
  }

  private boolean isTime(SqlNode node) {
    return column(node)
        .filter(column -> column.name().equals(table.mapping().timestampField()))
        .isPresent();
  }

  private Optional<TextConditions> text(SqlNode node) {
    if (SearchOperator.is(node, SearchOperator.Name.ELEMENT)) {
      return Optional.of(new TextConditions(columns.findField(DocMapping.ATTRIBUTES), null));
    }
    boolean attribute = FieldReference.attribute(node, alias).isPresent();
    Optional<NestedField> column =
        column(attribute ? ((SqlCall) node).operand(0) : node)
            .filter(found -> CastType.of(found) == CastType.TEXT);
    searchesText |= column.isPresent();
    return column.map(
        found ->
            new TextConditions(found, attribute ? null : table.mapping().tokenizer(found.name())));
  }

  private Optional<NestedField> column(SqlNode node) {
    return FieldReference.column(node, alias).map(columns::caseInsensitiveFindField);
  }

  private Condition unknown() {
    settled = false;
    return Condition.UNKNOWN;
  }
}
