package org.siglake.sql.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.siglake.model.Instants;
import org.siglake.model.TimeText;
import org.siglake.sql.plan.SortKey;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.MetadataCounts.Entry;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.tree.Functions;

/**
 * A {@link CountingQuery} whose rows are the very entries that metadata counted. If no row is left
 * to scan, it needs no engine, which would take as long to plan it as all the rest of the request.
 */
record CountedAnswer(List<Part> columns, boolean grouped, Comparator<Entry> order, Paging paging) {
  /** As the engine orders text. */
  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

  /** What an expression gives of an entry. */
  enum Part {
    BUCKET,
    KEY,
    COUNT
  }

  /** Call it before the query is rewritten. */
  static Optional<CountedAnswer> of(
      CountingQuery query, TableReference reference, Relation relation) {
    SqlSelect select = reference.select();
    if (select.isDistinct()
        || select.getHaving() != null
        || query.grid().filter(grid -> !grid.exact()).isPresent()
        || !query.keyConditions().isEmpty()) {
      return Optional.empty();
    }
    List<SortKey> sortKeys =
        requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY).stream()
            .map(item -> SortKey.of(item, select))
            .toList();
    List<SqlNode> groupKeys = requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY);
    Parts parts = new Parts(reference.alias().orElseThrow(), relation);
    Optional<List<Part>> columns = parts.ofAll(select.getSelectList());
    Optional<List<Part>> sorted = parts.ofAll(sortKeys.stream().map(SortKey::expression).toList());
    Optional<Set<Part>> groups = parts.ofAll(groupKeys).map(Set::copyOf);

    Set<Part> tallied = EnumSet.noneOf(Part.class);
    query.grid().ifPresent(grid -> tallied.add(Part.BUCKET));
    query.key().ifPresent(key -> tallied.add(Part.KEY));
    if (columns.isEmpty() || sorted.isEmpty() || !groups.equals(Optional.of(tallied))) {
      return Optional.empty();
    }
    Comparator<Entry> order = order(sortKeys, sorted.get());
    return Paging.of(select)
        .map(paging -> new CountedAnswer(columns.get(), !tallied.isEmpty(), order, paging));
  }

  /** The result, in the values of JSON. */
  List<List<@Nullable Object>> rows(List<Entry> entries) {
    List<Entry> groups = grouped || !entries.isEmpty() ? entries : List.of(new Entry(0, null, 0));
    return groups.stream()
        .sorted(order)
        .skip(paging.offset())
        .limit(paging.limit())
        .map(this::row)
        .toList();
  }

  private List<@Nullable Object> row(Entry entry) {
    List<@Nullable Object> row = new ArrayList<>();
    for (Part column : columns) {
      row.add(
          switch (column) {
            case BUCKET -> TimeText.of(Instants.ofMicros(entry.micros()));
            case KEY -> entry.key();
            case COUNT -> entry.weight();
          });
    }
    return row;
  }

  /** Where the query leaves the order open, it is by time and then by key. */
  private static Comparator<Entry> order(List<SortKey> keys, List<Part> parts) {
    Comparator<Entry> order = by(Part.BUCKET, false).thenComparing(by(Part.KEY, false));
    for (int i = keys.size() - 1; i >= 0; i--) {
      SortKey key = keys.get(i);
      Comparator<Entry> ascending = by(parts.get(i), key.nullsFirst() != key.descending());
      order = (key.descending() ? ascending.reversed() : ascending).thenComparing(order);
    }
    return order;
  }

  private static Comparator<Entry> by(Part part, boolean nullsFirst) {
    Comparator<@Nullable String> texts =
        nullsFirst ? Comparator.nullsFirst(BY_BYTES) : Comparator.nullsLast(BY_BYTES);
    return switch (part) {
      case BUCKET -> Comparator.comparingLong(Entry::micros);
      case KEY -> (one, other) -> texts.compare(one.key(), other.key());
      case COUNT -> Comparator.comparingLong(Entry::weight);
    };
  }

  /** Tells which part an expression is, given that its query only counts. */
  private record Parts(String alias, Relation relation) {
    /** Nothing if any is more than a part. */
    Optional<List<Part>> ofAll(List<SqlNode> expressions) {
      List<Part> parts =
          expressions.stream().flatMap(item -> of(SqlUtil.stripAs(item)).stream()).toList();
      return Optional.of(parts).filter(all -> all.size() == expressions.size());
    }

    private Optional<Part> of(SqlNode expression) {
      if (FieldReference.of(expression, alias).filter(this::isText).isPresent()) {
        return Optional.of(Part.KEY);
      }
      if (!(expression instanceof SqlCall call)) {
        return Optional.empty();
      }
      if (Functions.name(call).equals("count") && call.operandCount() == 0) {
        return Optional.of(Part.COUNT);
      }
      FieldReference time = new FieldReference.Column(relation.timeColumn().orElseThrow());
      return TimeGrid.FUNCTIONS.contains(Functions.name(call))
              && FieldReference.of(call.operand(1), alias).equals(Optional.of(time))
          ? Optional.of(Part.BUCKET)
          : Optional.empty();
    }

    private boolean isText(FieldReference subject) {
      if (!(subject instanceof FieldReference.Column column)) {
        return true;
      }
      return relation.allColumns().stream()
          .anyMatch(
              field ->
                  field.name().equalsIgnoreCase(column.name())
                      && field.type().equals(Types.StringType.get()));
    }
  }
}
