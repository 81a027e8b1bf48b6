package org.siglake.sql.duckdb.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Signature;
import org.siglake.sql.tree.Trees;

/**
 * Rewrites the templates of one statement so that DuckDB asks for room before it makes or copies a
 * batch of long values. Short values pass with one comparison. Thread-safe.
 *
 * <p>A call is guarded the same way wherever it stands, since DuckDB finds a key of GROUP BY in the
 * select list by its text.
 */
public final class Guards {
  /** What all calls together may make of each row without asking. A batch has 2,048 rows. */
  private static final int FREE_ROW_BYTES = 8192;

  private static final int LEAST_FREE_BYTES = 32;

  /** So many copies of a batch of stored values do no harm. */
  private static final int FEW_COPIES = 4;

  /** Even what only doubles its argument must not be nested without a guard. */
  private static final int CONSTANT_DEPTH = 4;

  private static final Set<SqlKind> REPEATING = Set.of(SqlKind.JOIN, SqlKind.OVER);

  private static final Pattern PLACEHOLDER = Pattern.compile("'[^']*+'|([$#])(\\d+|\\*)");

  /**
   * Where no volatile function may stand. DuckDB refuses one in the keys of a window, and runs a
   * subquery that has one for each row, and not for each key.
   */
  private final Set<SqlNode> steady = Sets.newIdentityHashSet();

  private final int freeBytes;
  private int calls;
  private int copies;

  /** Whether a batch can hold one long value many times, as pointers that a copy would follow. */
  private boolean repeatsValues;

  public Guards(SqlNode statement) {
    survey(statement, false, false);
    this.freeBytes = Math.max(LEAST_FREE_BYTES, FREE_ROW_BYTES / Math.max(1, calls + copies));
  }

  private void survey(SqlNode node, boolean inExpression, boolean noVolatiles) {
    if (noVolatiles) {
      steady.add(node);
    }
    boolean subquery =
        node.getKind() == SqlKind.LATERAL || (inExpression && node.isA(SqlKind.QUERY));
    repeatsValues |=
        subquery
            || node.isA(REPEATING)
            || Trees.makesRows(node)
            || Trees.string(node).filter(text -> text.length() > FREE_ROW_BYTES).isPresent();
    if (node instanceof SqlCall call) {
      boolean guarded = isGuarded(call);
      calls += guarded ? 1 : 0;
      repeatsValues |= guarded && ValueSizes.multiplies(call);
      copies += call.getOperator().isAggregator() ? 1 : 0;
    }
    for (SqlNode child : Trees.children(node)) {
      boolean clause = node instanceof SqlSelect select && !child.equals(select.getFrom());
      survey(child, inExpression || clause, noVolatiles || subquery || node instanceof SqlWindow);
    }
  }

  /** The template of a call, with a guard around it if it makes a text or an array. */
  public String call(SqlCall call, String template) {
    return isGuarded(call)
        ? guard(call.getOperandList(), ValueSizes.of(call).orElseThrow(), template)
        : template;
  }

  /**
   * The template of one more sort key, which is always true. Where no volatile function may stand,
   * only the other keys show for how many rows a constant one is copied.
   */
  public Optional<String> lastSortKey(List<SqlNode> keys) {
    return repeatsValues && keys.size() > 1 && steady.contains(keys.get(0))
        ? Optional.of(guard(keys, new ValueSizes.Size("#*", null), "true"))
        : Optional.empty();
  }

  private String guard(List<SqlNode> operands, ValueSizes.Size size, String template) {
    // Constants stay in place, where DuckDB compiles a pattern once and gives a string its type.
    List<Integer> varying =
        IntStream.range(0, operands.size())
            .filter(i -> !isConstant(operands.get(i), CONSTANT_DEPTH))
            .boxed()
            .toList();
    // With none passed in, DuckDB would compute the call at once, whatever the guard says.
    List<Integer> passed = varying.isEmpty() ? List.of(0) : varying;
    Set<Integer> named = Set.copyOf(passed);
    IntFunction<String> argument = i -> named.contains(i) ? "arg" + i : "$" + (i + 1);
    String varies = "(" + join(passed, " AND ", i -> "arg" + i + " IS NULL") + ")";
    String body = "CASE WHEN %s THEN %s END".formatted(check(size, varies), template);
    return "invoke(lambda %s: %s, %s)"
        .formatted(
            join(passed, ", ", argument),
            substitute(body, operands, argument),
            join(passed, ", ", i -> "$" + (i + 1)));
  }

  /** The template of a value of which DuckDB makes a sort key, or some other copy for each row. */
  public String copied(SqlNode value) {
    if ((!repeatsValues && copies <= FEW_COPIES) || isShort(value)) {
      return "$1";
    }
    String macro = steady.contains(value) ? "siglake_fit" : "siglake_fit_each";
    return once(value, macro + "(%s, " + freeBytes + ")");
  }

  /** The template that gives a value to a macro, which would compute it at each of its mentions. */
  static String once(SqlNode value, String macro) {
    return value instanceof SqlIdentifier
        ? macro.formatted("$1")
        : "invoke(lambda arg: " + macro.formatted("arg") + ", $1)";
  }

  private String check(ValueSizes.Size size, String varies) {
    String room = "siglake_room(%s, %s, " + varies + ")";
    String large =
        size.closer() == null
            ? room.formatted(size.bound(), true)
            : "CASE WHEN %s THEN true WHEN %s THEN %s END"
                .formatted(
                    room.formatted(size.bound(), false),
                    room.formatted("2 * #1", true),
                    room.formatted(size.closer(), true));
    return "CASE WHEN %s > %s THEN %s ELSE true END".formatted(size.bound(), freeBytes, large);
  }

  private static String substitute(
      String template, List<SqlNode> operands, IntFunction<String> argument) {
    List<Integer> all = IntStream.range(0, operands.size()).boxed().toList();
    IntFunction<String> bytes = i -> bytes(operands.get(i), argument.apply(i));
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> {
              if (found.group(1) == null) {
                return Matcher.quoteReplacement(found.group());
              }
              boolean size = found.group(1).equals("#");
              if (found.group(2).equals("*")) {
                return Matcher.quoteReplacement(size ? sum(all, bytes) : join(all, ", ", argument));
              }
              int index = Integer.parseInt(found.group(2)) - 1;
              return Matcher.quoteReplacement((size ? bytes : argument).apply(index));
            });
  }

  private static String bytes(SqlNode operand, String sql) {
    if (operand instanceof SqlLiteral) {
      return Trees.string(operand).map(text -> text.getBytes(UTF_8).length).orElse(16) + "::BIGINT";
    }
    return "coalesce(siglake_bytes(" + sql + "), 0)";
  }

  /** A chain of a thousand terms would nest too deeply. */
  private static String sum(List<Integer> indexes, IntFunction<String> term) {
    return Trees.balanced(indexes.stream().map(term::apply).toList(), "(%s + %s)"::formatted);
  }

  private static String join(List<Integer> indexes, String separator, IntFunction<String> part) {
    return indexes.stream().map(part::apply).collect(Collectors.joining(separator));
  }

  static boolean isGuarded(SqlCall call) {
    return ValueSizes.of(call).isPresent() && !isConstant(call, CONSTANT_DEPTH);
  }

  /** Whether a node is the same in each row, and not much larger than its own text. */
  private static boolean isConstant(SqlNode node, int depth) {
    if (node instanceof SqlLiteral) {
      return true;
    }
    boolean plainCall =
        node instanceof SqlCall call
            && !call.getOperator().isAggregator()
            && !Trees.isUnsteady(call)
            && !Trees.makesRows(call)
            && !ValueSizes.multiplies(call);
    return (plainCall || node instanceof SqlNodeList)
        && depth > 0
        && Trees.children(node).stream().allMatch(child -> isConstant(child, depth - 1));
  }

  /** Whether a value is sure to take a few bytes, or is the name of one that is guarded itself. */
  private static boolean isShort(SqlNode value) {
    Optional<Signature.Result> result = Functions.signature(value).map(Signature::result);
    return isConstant(value, CONSTANT_DEPTH)
        || (value instanceof SqlIdentifier name && name.isSimple())
        || result
            .filter(Set.of(Signature.Result.NUMBER, Signature.Result.TIME)::contains)
            .isPresent();
  }
}
