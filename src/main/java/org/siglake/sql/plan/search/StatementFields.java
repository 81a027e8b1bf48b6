package org.siglake.sql.plan.search;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SqlErrors;

/**
 * What one statement learns of its tables' attributes, and which of them it names. Not thread-safe.
 */
public sealed class StatementFields permits DeleteFields {
  private static final int MAX_WARNINGS = 5;
  private static final Pattern POSITION = Pattern.compile("\\.\\d++(?![^.])");

  /** The columns that may hold a named field, and whether the name was taken as text instead. */
  private record Naming(List<String> columns, boolean asText) {}

  private final Runnable checkpoint;

  private final IdentityHashMap<Relation, Map<String, Boolean>> known = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Map<String, Naming>> named = new IdentityHashMap<>();

  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> warningsIfEmpty = new LinkedHashSet<>();

  /** The checkpoint throws if the query must stop. */
  public StatementFields(Runnable checkpoint) {
    this.checkpoint = checkpoint;
  }

  /** The conditions that a call of {@code search} is to be read with. */
  SearchConditions conditionsOf(SqlCall search, Columns columns, ZonedDateTime now) {
    return new SearchConditions(new SearchScope(columns, this, now, search.getParserPosition()));
  }

  /** A path within a column that took a whole object. */
  FieldLocation inside(
      Column column, String path, Optional<Column> attributes, SqlParserPos position) {
    return FieldLocation.within(column, path);
  }

  /** Whether any row, of whatever time, has an attribute or a path in a column of JSON. */
  boolean has(Relation relation, String path) {
    return known
        .computeIfAbsent(relation, absent -> new HashMap<>())
        .computeIfAbsent(path, absent -> has(relation, path, member -> TimeRange.ALL));
  }

  /** Notes a name, if it could turn out that no row has it. */
  void note(String name, List<FieldLocation> places) {
    List<String> columns = new ArrayList<>();
    for (FieldLocation place : places) {
      Columns.Origin origin = place.column().origin();
      if (origin == null || !canBeMissed(name, place, origin)) {
        return;
      }
      if (place.path() == null) {
        columns.add(origin.name());
      }
    }
    note(
        requireNonNull(places.get(0).column().origin()).relation(),
        name,
        new Naming(columns, false));
  }

  /** Paths are listed only for the attributes, and for a column of type json under its name. */
  private static boolean canBeMissed(String name, FieldLocation place, Columns.Origin origin) {
    if (place.path() == null) {
      return origin.isDeclared() && (!origin.isRequired() || origin.filler().isPresent());
    }
    return origin.name().equals(DocMapping.ATTRIBUTES)
        || (name.startsWith(origin.name() + ".")
            && origin
                .mappings()
                .flatMap(mapping -> mapping.field(origin.name()).stream())
                .allMatch(field -> field.type() == FieldType.JSON));
  }

  /** Notes a name that would have been syntax in a table with such a field. */
  void noteAsText(Relation relation, String name) {
    note(relation, name, new Naming(List.of(), true));
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  void warnIfEmpty(String warning) {
    warningsIfEmpty.add(warning);
  }

  public Stream<String> warnings() {
    return warnings.stream().limit(MAX_WARNINGS);
  }

  public Stream<String> warningsIfEmpty() {
    return Sets.difference(warningsIfEmpty, warnings).stream().limit(MAX_WARNINGS);
  }

  private void note(Relation relation, String path, Naming naming) {
    named.computeIfAbsent(relation, absent -> new LinkedHashMap<>()).putIfAbsent(path, naming);
  }

  /** A warning for each name that no row of a relation has within its times. */
  public List<String> missing(Relation relation, Function<TableView, TimeRange> times) {
    Supplier<Set<String>> names = Suppliers.memoize(() -> names(relation, times));
    return named.getOrDefault(relation, Map.of()).entrySet().stream()
        .filter(name -> !has(relation, name.getKey(), times))
        .filter(name -> !mayHaveValues(relation, name.getValue().columns(), times))
        .limit(MAX_WARNINGS)
        .map(
            name ->
                "No row in the time range has a field \"%s\"%s.%s"
                    .formatted(
                        name.getKey(),
                        name.getValue().asText() ? ", so that was taken as text" : "",
                        nearest(
                            name.getKey(), Sets.difference(names.get(), Set.of(name.getKey())))))
        .toList();
  }

  /** Of the names that a relation's rows have, within some times, and those of its columns. */
  private Set<String> names(Relation relation, Function<TableView, TimeRange> times) {
    Set<String> names = new TreeSet<>();
    relation.schema().columns().forEach(column -> names.add(column.name()));
    for (TableView member : relation.members()) {
      member.mapping().fieldMappings().forEach(field -> names.add(field.key()));
      names.addAll(member.mapping().aliases());
      names.addAll(new TableFields(member, checkpoint).names(times.apply(member)));
    }
    return names;
  }

  /** People often leave out the objects around a field. */
  private static String nearest(String name, Set<String> names) {
    List<String> nested =
        names.stream()
            .filter(
                other ->
                    other.toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT)))
            .toList();
    return nested.isEmpty()
        ? SqlErrors.suggestion(name, names)
        : " Did you mean \"%s\"?".formatted(nested.get(0));
  }

  private boolean mayHaveValues(
      Relation relation, List<String> columns, Function<TableView, TimeRange> times) {
    return relation.members().stream()
        .anyMatch(
            member ->
                columns.stream()
                    .anyMatch(
                        column ->
                            ColumnPresence.mayHave(
                                member, column, times.apply(member), checkpoint)));
  }

  private boolean has(Relation relation, String path, Function<TableView, TimeRange> times) {
    // The listed paths go through arrays without a step for the position.
    for (String listed :
        new LinkedHashSet<>(List.of(path, POSITION.matcher(path).replaceAll("")))) {
      for (TableView member : relation.members()) {
        if (new TableFields(member, checkpoint).has(listed, times.apply(member))) {
          return true;
        }
      }
    }
    return false;
  }
}
