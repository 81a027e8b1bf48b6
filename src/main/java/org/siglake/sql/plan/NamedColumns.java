package org.siglake.sql.plan;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableView;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.tree.Trees;

/**
 * The names that a statement uses anywhere. A scan gives a hidden column only if it is among them,
 * as an older file has to be read in a slower way for it.
 *
 * @param names in lower case
 */
public record NamedColumns(Set<String> names) {
  /** With the filters that shortcuts have taken out of its tree. */
  public static NamedColumns in(QueryPlan plan) {
    Set<String> names = new HashSet<>();
    Consumer<SqlNode> collect =
        node -> {
          if (node instanceof SqlIdentifier name) {
            names.add(Util.last(name.names).toLowerCase(Locale.ROOT));
          }
        };
    Trees.forEach(plan.tree(), collect);
    for (TableReference reference : plan.references()) {
      plan.scan(reference.table())
          .map(RelationScan::summary)
          .map(MetadataCounts::filter)
          .ifPresent(filter -> Trees.forEach(filter, collect));
    }
    return new NamedColumns(names);
  }

  /**
   * The columns that a scan gives: those of the schema, and then the hidden ones that are named.
   */
  public List<NestedField> of(Relation relation) {
    NestedField tiebreak =
        NestedField.from(HiddenColumn.SEQ.field()).withName(Relation.TIEBREAK_COLUMN).build();
    Stream<NestedField> hidden =
        Stream.concat(relation.hiddenColumns().stream(), Stream.of(tiebreak));
    return Stream.concat(
            relation.schema().columns().stream(),
            hidden.filter(column -> names.contains(column.name())))
        .toList();
  }

  /** The hidden columns that must be read from one of its tables. */
  public Set<HiddenColumn> hiddenIn(Relation relation, TableView member) {
    Set<HiddenColumn> hidden = EnumSet.noneOf(HiddenColumn.class);
    names.forEach(name -> relation.hidden(member, name).ifPresent(hidden::add));
    return hidden;
  }
}
