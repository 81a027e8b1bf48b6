package org.siglake.sql.fields;

import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.siglake.json.PathCounts.Count;
import org.siglake.sql.FieldList;

/**
 * The counts of a survey so far. When rows use ids as keys, it forgets the rarest paths to make
 * room. Not thread-safe.
 */
final class FieldTally {
  /** Twice as many as an answer may have. */
  private static final int MAX_PATHS = 20_000;

  private static final Comparator<FieldList.Field> COMMON_FIRST =
      Comparator.comparingLong(FieldList.Field::count)
          .reversed()
          .thenComparing(FieldList.Field::name);

  private final Predicate<String> wanted;
  private final Predicate<String> onTheWay;

  /** For the name of a column, only of the rows in which the column is empty. */
  private final Map<String, Count> paths = new HashMap<>();

  private final Map<String, Count> fromColumns = new HashMap<>();
  private final Map<String, Set<String>> aliasesByColumn = new HashMap<>();
  private long rows;
  private long rowsScanned;
  private boolean exact = true;

  private FieldTally(Predicate<String> wanted, Predicate<String> onTheWay) {
    this.wanted = wanted;
    this.onTheWay = onTheWay;
  }

  static FieldTally beginningWith(String prefix) {
    return new FieldTally(name -> name.startsWith(prefix), name -> prefix.startsWith(name + "."));
  }

  static FieldTally of(Set<String> names) {
    Set<String> parents = new HashSet<>();
    for (String name : names) {
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
        parents.add(name.substring(0, dot));
      }
    }
    return new FieldTally(names::contains, parents::contains);
  }

  /** Whether a path is wanted, or may lead to one that is. */
  boolean needs(String path) {
    return wanted.test(path) || onTheWay.test(path);
  }

  void addRows(int count, int scanned) {
    rows += count;
    rowsScanned += scanned;
  }

  void addColumn(ColumnField column, int present) {
    aliasesByColumn
        .computeIfAbsent(column.name(), unused -> new TreeSet<>())
        .addAll(column.aliases());
    if (present > 0) {
      Count count = Count.of(present, column.pathType());
      column.names().forEach(name -> fromColumns.merge(name, count, Count::plus));
    }
  }

  void addPath(String path, Count count) {
    if (wanted.test(path)) {
      paths.merge(path, count, Count::plus);
    }
    if (paths.size() > MAX_PATHS) {
      List.copyOf(paths.keySet()).stream()
          .map(this::field)
          .sorted(COMMON_FIRST)
          .skip(MAX_PATHS / 2)
          .forEach(rare -> paths.remove(rare.name()));
      exact = false;
    }
  }

  /** Notes that some rows had more paths than could be counted. */
  void missedPaths() {
    exact = false;
  }

  /** If not, fields are missing, and the counts of the others may be too low. */
  boolean isExact() {
    return exact;
  }

  long rows() {
    return rows;
  }

  long rowsScanned() {
    return rowsScanned;
  }

  /** An alias is no field of its own, unless some row has an attribute of that name. */
  List<FieldList.Field> fields() {
    return Sets.union(paths.keySet(), aliasesByColumn.keySet()).stream()
        .filter(wanted)
        .map(this::field)
        .filter(field -> field.count() > 0)
        .sorted(COMMON_FIRST)
        .toList();
  }

  private FieldList.Field field(String name) {
    Count none = new Count(0, 0);
    Count count = paths.getOrDefault(name, none).plus(fromColumns.getOrDefault(name, none));
    return new FieldList.Field(
        name,
        count.types(),
        count.rows(),
        aliasesByColumn.containsKey(name),
        List.copyOf(aliasesByColumn.getOrDefault(name, Set.of())));
  }
}
