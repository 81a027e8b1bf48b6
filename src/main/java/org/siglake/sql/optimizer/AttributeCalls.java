package org.siglake.sql.optimizer;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.plan.scan.AttributeReading;
import org.siglake.sql.plan.scan.AttributeReading.Form;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * The calls of {@code attr_get} on one table of a SELECT, which it can replace by columns of the
 * scan. Not thread-safe.
 */
final class AttributeCalls {
  private static final Set<CastType> WHOLE =
      EnumSet.of(CastType.SMALLINT, CastType.INTEGER, CastType.BIGINT);

  private final SqlSelect select;
  private final String alias;
  private final boolean grouped;
  private final String prefix;
  private final Map<List<Object>, AttributeReading> readings = new LinkedHashMap<>();

  /**
   * The attributes whose calls are to be replaced.
   *
   * @param isNumberEverywhere says of which every value is known to be a number
   */
  record Wanted(Set<String> attributes, BiPredicate<String, Form> isNumberEverywhere) {}

  /** The number tells this table's columns from those of the query's others. */
  AttributeCalls(SqlSelect select, String alias, boolean grouped, int number) {
    this.select = select;
    this.alias = alias;
    this.grouped = grouped;
    this.prefix = "$attribute_" + number + "_";
  }

  /** The attribute of {@code CAST(attr_get(…) AS …)}, if the type is an integer or a double. */
  static Optional<String> castToNumber(SqlNode node, String alias) {
    if (node instanceof SqlCall cast
        && Set.of("cast", "try_cast").contains(Functions.name(cast))
        && (WHOLE.contains(CastType.of(cast)) || CastType.of(cast) == CastType.DOUBLE)) {
      return FieldReference.attribute(cast.operand(0), alias);
    }
    return Optional.empty();
  }

  /**
   * Whether every call can be replaced. One that is left could no longer be told to be what the
   * SELECT groups by.
   */
  boolean areReplaceable() {
    if (!grouped || select.getGroup() == null) {
      return true;
    }
    Stream<SqlNode> afterGrouping =
        Stream.<SqlNode>of(
                select.getSelectList(),
                select.getGroup(),
                select.getHaving(),
                select.getQualify(),
                select.getOrderList())
            .filter(Objects::nonNull);
    return select.getWindowList().isEmpty()
        && afterGrouping.noneMatch(
            clause -> Trees.contains(clause, node -> node.isA(SqlKind.QUERY)))
        && !usesWholeObject(select.getGroup());
  }

  Set<String> attributes() {
    Set<String> found = new TreeSet<>();
    Trees.children(select).forEach(clause -> collect(clause, found));
    return found;
  }

  /** Replaces the calls for some attributes, and returns the columns that the scan must add. */
  List<AttributeReading> replace(Wanted wanted, List<SqlNode> alsoIn) {
    for (SqlNode clause : alsoIn) {
      Trees.replaceChildren(clause, child -> replace(child, wanted, true));
    }
    SqlNode where = select.getWhere();
    Trees.replaceChildren(
        select, clause -> replace(clause, wanted, !grouped || Objects.equals(clause, where)));
    return List.copyOf(readings.values());
  }

  /** Where it is not asked of each row, a call must keep one form, to match that in GROUP BY. */
  private SqlNode replace(SqlNode node, Wanted wanted, boolean perRow) {
    if (node.isA(SqlKind.QUERY)) {
      return node;
    }
    Optional<String> number = castToNumber(node, alias).filter(wanted.attributes()::contains);
    if (number.isPresent() && perRow) {
      SqlCall cast = (SqlCall) node;
      boolean whole = WHOLE.contains(CastType.of(cast));
      return wanted.isNumberEverywhere().test(number.get(), whole ? Form.BIGINT : Form.DOUBLE)
          ? castOf(cast, number.get(), whole ? Form.ALWAYS_BIGINT : Form.ALWAYS_DOUBLE)
          : Trees.call(
              "coalesce",
              castOf(cast, number.get(), whole ? Form.BIGINT : Form.DOUBLE),
              castOf(
                  cast, number.get(), whole ? Form.TEXT_UNLESS_BIGINT : Form.TEXT_UNLESS_DOUBLE));
    }
    Optional<String> attribute =
        FieldReference.attribute(node, alias).filter(wanted.attributes()::contains);
    if (attribute.isPresent()) {
      return column(attribute.get(), Form.TEXT, node.getParserPosition());
    }
    if (node instanceof SqlCall over && node.getKind() == SqlKind.OVER) {
      // Its aggregate runs over the groups.
      Trees.children(over)
          .forEach(part -> Trees.replaceChildren(part, child -> replace(child, wanted, perRow)));
      return node;
    }
    boolean aggregate =
        node instanceof SqlCall call
            && call.getOperator().isAggregator()
            && !Functions.name(call).equals("grouping");
    Trees.replaceChildren(node, child -> replace(child, wanted, perRow || aggregate));
    return node;
  }

  private SqlNode castOf(SqlCall cast, String attribute, Form form) {
    SqlNode column = column(attribute, form, cast.getParserPosition());
    return Trees.call(Functions.name(cast), column, cast.<SqlNode>operand(1));
  }

  private SqlNode column(String attribute, Form form, SqlParserPos position) {
    AttributeReading next = new AttributeReading(attribute, form, prefix + readings.size());
    String name = readings.computeIfAbsent(List.of(attribute, form), key -> next).name();
    return new SqlIdentifier(List.of(alias, name), position);
  }

  private void collect(SqlNode node, Set<String> found) {
    FieldReference.attribute(node, alias).ifPresent(found::add);
    if (!node.isA(SqlKind.QUERY)) {
      Trees.children(node).forEach(child -> collect(child, found));
    }
  }

  private boolean usesWholeObject(SqlNode node) {
    Optional<FieldReference> subject = FieldReference.of(node, alias);
    return subject.isPresent()
        ? subject.get().equals(new FieldReference.Column(DocMapping.ATTRIBUTES))
        : Trees.children(node).stream().anyMatch(this::usesWholeObject);
  }
}
