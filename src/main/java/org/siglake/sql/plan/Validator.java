package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.plan.search.FieldIdentifiers;
import org.siglake.sql.plan.search.StatementFields;
import org.siglake.sql.syntax.Conformance;
import org.siglake.sql.syntax.DistinctOn;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/**
 * Calcite's validator, which resolves names, expands {@code *} and checks the rules of grouping,
 * with our rules for {@link BareNames} and {@link Typing}. One instance serves one query.
 */
public final class Validator extends SqlValidatorImpl {
  private static final Config CONFIG =
      Config.DEFAULT
          .withConformance(new Conformance())
          .withIdentifierExpansion(true)
          .withCallRewrite(false)
          .withTypeCoercionEnabled(false);

  private static final Pattern UNKNOWN_COLUMN =
      Pattern.compile("Column '(.*)' not found in (?:any table|table '(.*?)').*", Pattern.DOTALL);
  private static final Pattern UNKNOWN_TABLE =
      Pattern.compile("Object '(.*)' not found.*", Pattern.DOTALL);
  private static final Pattern NOT_GROUPED =
      Pattern.compile("Expression '(?:[^.]*\\.)?(.*)' is not being grouped", Pattern.DOTALL);

  private static final Set<SqlKind> TEXT_TESTS =
      Set.of(
          SqlKind.LIKE,
          SqlKind.BETWEEN,
          SqlKind.POSIX_REGEX_CASE_SENSITIVE,
          SqlKind.POSIX_REGEX_CASE_INSENSITIVE);

  /** The operators that Calcite looks up by name. Functions are bound before it sees them. */
  private static final SqlOperatorTable STRUCTURE =
      SqlOperatorTables.of(
          SqlStdOperatorTable.ROW,
          SqlStdOperatorTable.UNION,
          SqlStdOperatorTable.UNION_ALL,
          SqlStdOperatorTable.INTERSECT,
          SqlStdOperatorTable.INTERSECT_ALL,
          SqlStdOperatorTable.EXCEPT,
          SqlStdOperatorTable.EXCEPT_ALL);

  private final TenantTables tables;
  private final StatementFields fields;

  Validator(TenantTables tables, StatementFields fields, SqlNode query, RelDataTypeFactory types) {
    super(STRUCTURE, tables.catalogFor(query, types), types, CONFIG);
    this.tables = tables;
    this.fields = fields;
  }

  /** Validates a query, and returns it with its names qualified. */
  SqlNode check(SqlNode query) {
    try {
      InformationSchema.expand(query, tables);
      SqlNode validated = validate(RowComparisons.spellOut(query));
      OffsetLiterals.respell(validated, this);
      DistinctOn.declare(validated);
      return validated;
    } catch (CalciteContextException e) {
      throw explain(e, null);
    }
  }

  ValueType typeOf(SqlValidatorScope scope, SqlNode expression) {
    return Typing.fromCalcite(deriveType(scope, expression));
  }

  /** The tables of a SELECT, and their columns. */
  public SelectScope scopeOf(SqlSelect select) {
    return requireNonNull(getRawSelectScope(select));
  }

  /**
   * The tables whose fields a SELECT can name. One that stands for a function in FROM has none of
   * its own, and takes those of the nearest query around it.
   */
  ListScope tablesOf(SqlSelect select) {
    SelectScope own = scopeOf(select);
    if (select.getFrom() != null || !Trees.contains(select.getSelectList(), Trees::makesRows)) {
      return own;
    }
    SqlValidatorScope scope = own;
    while (scope instanceof DelegatingScope inner) {
      if (inner instanceof ListScope around && !around.getChildren().isEmpty()) {
        return around;
      }
      scope = inner.getParent();
    }
    return own;
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    RelDataType known = getValidatedNodeTypeIfKnown(node);
    if (known != null) {
      return known;
    }
    Optional<ValueType> type = Optional.empty();
    if (node instanceof SqlLiteral literal) {
      type = Optional.of(Typing.of(literal));
    } else if (node instanceof SqlCall call) {
      SqlValidatorScope inside = scope.getOperandScope(call);
      type = Typing.of(call, operand -> typeOf(inside, operand));
    }
    if (type.isEmpty()) {
      return super.deriveType(scope, node);
    }
    RelDataType derived = Typing.toCalcite(type.get(), typeFactory);
    setValidatedNodeType(node, derived);
    return derived;
  }

  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    // A null literal has a type of its own here, so there is nothing to infer.
  }

  @Override
  public void validateLiteral(SqlLiteral literal) {
    // The range of a number is for the engine to judge.
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
    try {
      BareNames.resolveInJoins(select.getFrom(), new FieldIdentifiers(this, select, fields));
      super.validateSelect(select, targetRowType);
    } catch (CalciteContextException e) {
      throw explain(e, select);
    }
  }

  /** This is the first step after FROM, whose columns are known by now. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    new BareNames(this, select, new FieldIdentifiers(this, select, fields)).resolve();
    super.validateWhereClause(select);
  }

  @Override
  protected void validateWhereOrOn(SqlValidatorScope scope, SqlNode condition, String clause) {
    // Calcite's own check fails on a row with an internal error.
    if (condition.getKind() == SqlKind.ROW) {
      throw SqlErrors.at(condition, clause + " clause must be a condition.");
    }
    super.validateWhereOrOn(scope, condition, clause);
  }

  /** Whether a name stands in double quotes on the right of a test, where a string is usual. */
  public static boolean isQuotedValue(SqlNode query, String name) {
    return Trees.contains(
        query,
        node ->
            (node.isA(SqlKind.COMPARISON) || node.isA(TEXT_TESTS))
                && Trees.sides((SqlCall) node).stream()
                    .skip(1)
                    .anyMatch(side -> isQuoted(side, name)));
  }

  private static boolean isQuoted(SqlNode node, String name) {
    return node instanceof SqlIdentifier value
        && value.names.equals(List.of(name))
        && value.isComponentQuoted(0);
  }

  private SiglakeException explain(CalciteContextException e, @Nullable SqlSelect select) {
    String message = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage());
    Matcher column = UNKNOWN_COLUMN.matcher(message);
    Matcher table = UNKNOWN_TABLE.matcher(message);
    Matcher ungrouped = NOT_GROUPED.matcher(message);
    if (column.matches() && select != null) {
      Columns columns = new Columns(this, select);
      String name = column.group(1);
      message =
          isQuotedValue(select, name)
              ? columns.misquoted(name)
              : columns.unknown(name, column.group(2));
    } else if (table.matches()) {
      message = tables.unknown(table.group(1));
    } else if (ungrouped.matches()) {
      message = "\"%s\" must be in GROUP BY or inside an aggregate.".formatted(ungrouped.group(1));
    } else if (message.startsWith("QUALIFY expression")) {
      message = "QUALIFY needs a window function, or the alias of one. Use WHERE or HAVING.";
    } else if (!message.endsWith(".")) {
      message += ".";
    }
    return SqlErrors.at(new SqlParserPos(e.getPosLine(), e.getPosColumn()), message);
  }
}
