package org.siglake.sql.trino;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.sql.dialect.AggregateCall;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.dialect.Dialect;
import org.siglake.sql.dialect.ExpressionWriter;
import org.siglake.sql.plan.ExpressionTypes;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.syntax.Keywords;
import org.siglake.sql.syntax.SqlText;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;

/** Expressions in Trino's SQL. What is not listed here is refused. */
final class TrinoDialect implements Dialect {
  /** By name, or by name and number of arguments. */
  private static final Map<String, String> FUNCTIONS =
      CommonTemplates.table(
          """
          upper            replace(upper($1), 'ß', 'ẞ')
          char_length      length($1)
          character_length length($1)
          octet_length     length(to_utf8($1))
          bit_length       (length(to_utf8($1)) * 8)
          md5              lower(to_hex(md5(to_utf8($1))))
          sha256           lower(to_hex(sha256(to_utf8($1))))
          position         strpos($2, $1)
          contains         (strpos($1, $2) > 0)
          ends_with        starts_with(reverse($1), reverse($2))
          replace          IF($2 = '' AND $3 IS NOT NULL, $1, replace($*))
          split_part       IF($1 || $2 IS NOT NULL AND $3 IS NOT NULL, coalesce(split_part($*), ''))
          sign             CAST(sign($1) AS INTEGER)
          floor            floor($1 * 1e0)
          ceil             ceil($1 * 1e0)
          ceiling          ceil($1 * 1e0)
          log/1            log10($1)
          isnan            is_nan($1)
          isfinite         is_finite($1)
          coalesce         coalesce($*, NULL)
          ifnull           coalesce($*)
          nvl              coalesce($*)
          greatest         array_max(filter(ARRAY[$*], v -> v IS NOT NULL))
          least            array_min(filter(ARRAY[$*], v -> v IS NOT NULL))
          make_array       ARRAY[$*]
          array_contains   IF($1 IS NOT NULL AND $2 IS NOT NULL, coalesce(contains($*), false))
          """);

  private static final Set<String> SAME_FUNCTIONS =
      Keywords.words(
          """
          lower length strpos starts_with abs sqrt cbrt exp ln log10 log2 power pow mod pi random
          sin cos tan asin acos atan atan2 degrees radians nullif cardinality
          """);

  private static final Set<String> SAME_AGGREGATES =
      Keywords.words(
          """
          count sum avg min max any_value bool_and bool_or every grouping stddev stddev_pop
          stddev_samp variance var_pop var_samp covar_pop covar_samp array_agg row_number rank
          dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
          """);

  /** What the embedded engine trims. Trino would take tabs and line breaks too. */
  private static final String SPACES =
      IntStream.rangeClosed(0, Character.MAX_VALUE)
          .filter(c -> Character.getType(c) == Character.SPACE_SEPARATOR)
          .mapToObj(Character::toString)
          .collect(Collectors.joining());

  /** The operators whose operands take their type from each other. */
  private static final Set<SqlKind> COMPARISONS =
      Sets.union(SqlKind.BINARY_COMPARISON, Set.of(SqlKind.BETWEEN, SqlKind.IN, SqlKind.NOT_IN));

  private final ExpressionTypes types;
  private final Times times;
  private final SqlText text;
  private final Set<SqlNode> readAsJson = Sets.newIdentityHashSet();

  TrinoDialect(QueryPlan plan) {
    this.types = plan.types();
    this.text = plan.text();
    this.times = new Times(plan.times(), types);
  }

  @Override
  public String name(String name) {
    return TrinoSql.name(name);
  }

  @Override
  public String string(String value) {
    return TrinoSql.string(value);
  }

  @Override
  public void call(SqlCall call, ExpressionWriter out) {
    if (call.isA(EnumSet.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
        && call.<SqlNode>operand(0).getKind() == SqlKind.DESCENDING) {
      out.fill("$1 DESC " + call.getOperator().getName(), Trees.children(call.operand(0)));
    } else if (call.getOperator() instanceof MatchOperator operator) {
      out.fill(TrinoMatchTemplates.of(call, operator.match()), call.getOperandList());
    } else if (call.getOperator() instanceof SearchOperator operator) {
      out.fill(SearchTemplates.of(call, operator), call.getOperandList());
    } else if (Functions.signature(call).isPresent()) {
      out.fill(function(call), call.getOperandList());
    } else {
      out.fill(operator(call), call.isA(COMPARISONS) ? typed(call) : call.getOperandList());
    }
  }

  private String function(SqlCall call) {
    String name = Functions.name(call);
    return switch (name) {
      case "cast", "try_cast" ->
          times.constant(call).orElseGet(() -> Casts.of(call, types.ofOperand(call, 0)));
      case "attr_get" -> {
        readAsJson.add(call.operand(0));
        yield TextTemplates.attribute(call, readAsJson.contains(call));
      }
      case "regexp_like", "regexp_matches" -> TextTemplates.regexp(call);
      case "date_trunc" -> Times.truncation(call);
      case "date_bin" -> times.bin(call);
      case "extract", "date_part" -> Times.part(call);
      case "to_timestamp" -> times.constant(call).orElseThrow(() -> TrinoSql.refuse(call, name));
      case "substr", "substring" -> substring(call);
      case "round" -> call.operandCount() == 1 ? "round($1)" : round(call);
      case "trim", "btrim" -> trim("trim", call);
      case "ltrim", "rtrim" -> trim(name, call);
      default -> {
        String listed =
            FUNCTIONS.getOrDefault(name + "/" + call.operandCount(), FUNCTIONS.get(name));
        if (listed == null && !SAME_FUNCTIONS.contains(name)) {
          throw TrinoSql.refuse(call, callersName(call));
        }
        yield requireNonNullElse(listed, name + "($*)");
      }
    };
  }

  private String callersName(SqlCall call) {
    String name = Functions.name(call);
    String typed = text.firstWord(call);
    return Functions.ourName(typed).equals(name)
        ? typed
        : switch (name) {
          case Functions.DIVIDE_INTERVAL -> "division of an interval";
          case "jsonb_contains" -> "@> and <@";
          case "jsonb_exists" -> "?, ?| and ?&";
          default -> name;
        };
  }

  private static String trim(String name, SqlCall call) {
    return name + (call.operandCount() == 1 ? "($1, " + TrinoSql.string(SPACES) + ")" : "($*)");
  }

  private static String substring(SqlCall call) {
    if (!call.getOperandList().stream().skip(1).allMatch(TrinoDialect::isPositive)) {
      throw TrinoSql.refuse(call, "substring with anything but constants above 0");
    }
    return "substr($*)";
  }

  private static String round(SqlCall call) {
    if (!isPositive(call.operand(1))) {
      throw TrinoSql.refuse(call, "round to digits that are not a constant above 0");
    }
    return "round($*)";
  }

  private static boolean isPositive(SqlNode node) {
    return Trees.decimal(node).filter(number -> number.signum() > 0).isPresent();
  }

  private String operator(SqlCall call) {
    String name = call.getOperator().getName();
    if (call.getOperator().equals(SqlStdOperatorTable.CONCAT)) {
      return "(" + Casts.toText("$1") + " || " + Casts.toText("$2") + ")";
    }
    return switch (call.getKind()) {
      case ROW -> "($*)";
      case SCALAR_QUERY, AS, CAST -> "$1";
      case DESCENDING -> "$1 DESC NULLS FIRST";
      case NULLS_FIRST, NULLS_LAST -> "$1 " + name;
      case PRECEDING, FOLLOWING -> times.frameBound(call.operand(0)) + " " + name;
      case PLUS, MINUS -> times.sum(call).orElse("($1 " + name + " $2)");
      case DIVIDE -> quotient(call);
      case BETWEEN -> CommonTemplates.between((SqlBetweenOperator) call.getOperator());
      case LIKE ->
          (name.endsWith("ILIKE") ? "(lower($1) %s lower($2)%s)" : "($1 %s $2%s)")
              .formatted(name.replace("ILIKE", "LIKE"), CommonTemplates.escape(call));
      case POSIX_REGEX_CASE_SENSITIVE -> CommonTemplates.negated(name, TextTemplates.regexp(call));
      case POSIX_REGEX_CASE_INSENSITIVE -> throw TrinoSql.refuse(call, "~* and !~*");
      case IS_TRUE -> "coalesce($1, false)";
      case IS_FALSE -> "coalesce(NOT $1, false)";
      case IS_NOT_TRUE -> "coalesce(NOT $1, true)";
      case IS_NOT_FALSE -> "coalesce($1, true)";
      case IS_NULL, IS_NOT_NULL -> "($1 " + name + ")";
      case NOT, EXISTS, PLUS_PREFIX, MINUS_PREFIX -> "(" + name + " $1)";
      case AND, OR, TIMES, MOD, SOME, ALL -> "($1 " + name + " $2)";
      default -> {
        if (!call.isA(COMPARISONS)) {
          throw TrinoSql.refuse(call, name);
        }
        yield "($1 " + name + " $2)";
      }
    };
  }

  /** A quotient of decimals is a double here, but Trino rounds it to the digits of its operands. */
  private static String quotient(SqlCall call) {
    return call.getOperandList().stream().anyMatch(TrinoDialect::hasFraction)
        ? "(CAST($1 AS DOUBLE) / $2)"
        : "IF(typeof($1 / $2) LIKE 'decimal%', "
            + TrinoSql.fail("division of a decimal, unless it is cast to double")
            + ", $1 / $2)";
  }

  private static boolean hasFraction(SqlNode node) {
    return node instanceof SqlNumericLiteral number
        ? number.getValueAs(BigDecimal.class).scale() > 0
        : node.isA(SqlKind.BINARY_ARITHMETIC)
            && Trees.children(node).stream().anyMatch(TrinoDialect::hasFraction);
  }

  /** The operands of a comparison. Trino would not read a string as a time or a number. */
  private List<SqlNode> typed(SqlCall comparison) {
    List<SqlNode> operands = comparison.getOperandList();
    return Stream.of(CastType.TIMESTAMP, CastType.BIGINT)
        .filter(type -> types.hasOperand(comparison, type.valueType()))
        .findFirst()
        .map(type -> operands.stream().map(operand -> readAs(type, operand)).toList())
        .orElse(operands);
  }

  private static SqlNode readAs(CastType type, SqlNode node) {
    if (node instanceof SqlNodeList list) {
      return new SqlNodeList(
          list.stream().map(item -> readAs(type, item)).toList(), list.getParserPosition());
    }
    return Trees.typed(node, type);
  }

  @Override
  public void aggregate(AggregateCall call, ExpressionWriter out) {
    String name = call.isEstimate() ? "count" : call.name();
    if (!SAME_AGGREGATES.contains(name) || (name.endsWith("_value") && isOutOfPlace(call))) {
      throw TrinoSql.refuse(call.node(), callersName(call.node()));
    }
    if (call.windowed() && call.clauses().containsKey(Functions.FILTER_CLAUSE)) {
      throw TrinoSql.refuse(call.node(), "FILTER with OVER");
    }
    boolean distinct = Trees.isDistinct(call.node()) || call.isEstimate();
    // Trino rounds the average of decimals, and takes the covariance of integers in 32 bits.
    String arguments =
        switch (name) {
          case "avg" -> "$1 * 1e0";
          case "covar_pop", "covar_samp" -> "$1 * 1e0, $2 * 1e0";
          default -> "$*";
        };
    out.fill(name + (distinct ? "(DISTINCT " : "(") + arguments, call.arguments());
    call.writeClause(Functions.ORDER_CLAUSE, " ORDER BY $*", out);
    out.fill(")", List.of());
    call.writeClause(Functions.FILTER_CLAUSE, " FILTER (WHERE $1)", out);
    call.writeClause(Functions.IGNORE_NULLS_CLAUSE, " IGNORE NULLS", out);
  }

  /** Trino has first_value and last_value only as window functions. */
  private static boolean isOutOfPlace(AggregateCall call) {
    return !call.windowed() && !call.name().equals("any_value");
  }
}
