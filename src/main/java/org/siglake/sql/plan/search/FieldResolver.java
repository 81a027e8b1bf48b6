package org.siglake.sql.plan.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.Columns.Origin;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/**
 * The one way from the name that a field was sent under to the places where rows keep it. Those
 * are, in order: the column of that name; the attribute; the column that the name is an alias of;
 * and a path into a column that took the whole object.
 */
record FieldResolver(Columns columns, StatementFields statement, SqlParserPos position) {

  /** Fails if the SELECT sees no column that could hold the field. */
  List<FieldLocation> places(String name) {
    List<FieldLocation> places = find(name);
    if (places.isEmpty()) {
      throw SqlErrors.at(position, columns.unknown(name, null));
    }
    return places;
  }

  List<FieldLocation> find(String name) {
    Optional<Column> own = column(name);
    if (own.isPresent()) {
      return ofColumn(own.get(), name);
    }
    unseen().requireNone(name);
    return ofKey(name, attributes(column -> true), columns.all());
  }

  UnseenColumns unseen() {
    return new UnseenColumns(columns, statement, position);
  }

  /** The places of a key in one table, leaving aside a column of that very name. */
  List<FieldLocation> ofKey(String key, Column attributes) {
    return ofKey(key, Optional.of(attributes), columns.beside(attributes));
  }

  /**
   * A promoted attribute is still read as an attribute, so that its promotion changes no answer.
   */
  Optional<Column> column(String name) {
    List<Column> found = new ArrayList<>(columns.named(name));
    if (!columns.named(DocMapping.ATTRIBUTES).isEmpty()) {
      found.removeIf(
          column ->
              column.promotion().filter(it -> it.attribute().equalsIgnoreCase(name)).isPresent());
    }
    return only(found, name);
  }

  /** Whether a key leads to a column that the SELECT sees, as its alias or as a path into it. */
  boolean leadsToAColumn(String key) {
    return !ofKey(key, Optional.empty(), columns.all()).isEmpty();
  }

  /** A column's value, unless that is a filler. */
  FieldLocation withoutFiller(FieldLocation place) {
    return Optional.ofNullable(place.column().origin())
        .filter(origin -> place.path() == null)
        .flatMap(Origin::filler)
        .map(filler -> Trees.literal(filler, position))
        .map(filler -> Trees.call(SqlStdOperatorTable.NOT_EQUALS, place.value(position), filler))
        .map(place::provided)
        .orElse(place);
  }

  private List<FieldLocation> ofColumn(Column own, String name) {
    Origin origin = own.origin();
    FieldLocation column = FieldLocation.of(own, takesArrays(own, mapping -> keyOf(mapping, own)));
    Optional<Column> attributes = attributes(other -> other.table().equals(own.table()));
    if (origin == null || !origin.isDeclared()) {
      return List.of(column);
    }
    if (origin.isRequired() && origin.filler().isPresent() && attributes.isPresent()) {
      // Several keys compete for such a column, and the one of its own name may have lost.
      return List.of(
          column,
          FieldLocation.within(attributes.get(), origin.name())
              .searchedBy(own.tokenizer())
              .asSeldom());
    }
    List<FieldLocation> places = new ArrayList<>(List.of(column));
    if (!origin.isRequired()) {
      // Rows from before the column was added have the attribute, as do those that did not fit it.
      Set<String> keys = new LinkedHashSet<>(List.of(own.name(), name));
      origin.mappings().forEach(mapping -> keys.add(keyOf(mapping, own)));
      SqlNode isEmpty = Trees.call(SqlStdOperatorTable.IS_NULL, column.value(position));
      List<Column> neighbors = columns.beside(own);
      for (String key : keys) {
        ofKey(key, attributes, neighbors).stream()
            .filter(place -> !place.column().equals(own))
            .forEach(place -> places.add(place.after(isEmpty).asSeldom()));
      }
    }
    return places;
  }

  private List<FieldLocation> ofKey(
      String key, Optional<Column> attributes, List<Column> candidates) {
    List<FieldLocation> aliases = new ArrayList<>();
    List<FieldLocation> inner = new ArrayList<>();
    for (Column column : candidates) {
      alias(column, key).ifPresent(aliases::add);
      for (int dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
        if (holdsObject(column, key.substring(0, dot))) {
          inner.add(statement.inside(column, key.substring(dot + 1), attributes, position));
        }
      }
    }
    // Every row has a time, and a filter on it must prune.
    if (aliases.size() == 1 && isEveryRowsTime(aliases.get(0))) {
      return aliases;
    }
    attributes.ifPresent(column -> unseen().requireAliases(key, column, aliases));
    List<FieldLocation> places = new ArrayList<>();
    Optional<FieldLocation> attribute = attributes.map(column -> FieldLocation.within(column, key));
    attribute.ifPresent(place -> places.add(aliases.isEmpty() ? place : place.asSeldom()));
    for (FieldLocation alias : aliases) {
      places.add(attribute.map(place -> alias.after(isAbsent(place))).orElse(alias));
    }
    places.addAll(inner);
    return places;
  }

  private Optional<FieldLocation> alias(Column column, String key) {
    List<TableView> members = aliasing(column, key);
    if (members.isEmpty()) {
      return Optional.empty();
    }
    FieldLocation place =
        withoutFiller(FieldLocation.of(column, takesArrays(column, mapping -> key)));
    Origin origin = requireNonNull(column.origin());
    boolean everywhere =
        origin.relation().members().stream()
            .allMatch(
                member ->
                    members.contains(member)
                        || member.schema().caseInsensitiveFindField(origin.name()) == null);
    Optional<Column> index =
        columns.named(Relation.INDEX_COLUMN).stream()
            .filter(other -> other.table().equals(column.table()))
            .findFirst();
    if (everywhere || index.isEmpty()) {
      return Optional.of(place);
    }
    SqlNodeList ids = new SqlNodeList(position);
    members.forEach(member -> ids.add(Trees.literal(member.id().value(), position)));
    return Optional.of(
        place.provided(Trees.call(SqlStdOperatorTable.IN, index.get().reference(position), ids)));
  }

  /** The tables in which a key fills a column. */
  private static List<TableView> aliasing(Column column, String key) {
    Origin origin = column.origin();
    if (origin == null) {
      return List.of();
    }
    return origin.relation().members().stream()
        .filter(table -> origin.name().equalsIgnoreCase(table.mapping().columnOf(key).orElse(null)))
        .toList();
  }

  private static boolean holdsObject(Column column, String key) {
    Origin origin = column.origin();
    return origin != null
        && takesArrays(column, mapping -> key)
        && (!aliasing(column, key).isEmpty() || origin.name().equals(key));
  }

  private static boolean takesArrays(Column column, Function<DocMapping, String> key) {
    return column.type() == ValueType.TEXT
        && column.mappings().anyMatch(mapping -> mapping.takesContainers(key.apply(mapping)));
  }

  private static String keyOf(DocMapping mapping, Column column) {
    String name = requireNonNull(column.origin()).name();
    return mapping.field(name).map(FieldMapping::key).orElse(name);
  }

  private static boolean isEveryRowsTime(FieldLocation place) {
    Origin origin = requireNonNull(place.column().origin());
    return origin.relation().timeColumn().equals(Optional.of(origin.name()));
  }

  private Optional<Column> attributes(Predicate<Column> table) {
    return only(
        columns.named(DocMapping.ATTRIBUTES).stream().filter(table).toList(),
        DocMapping.ATTRIBUTES);
  }

  private Optional<Column> only(List<Column> found, String name) {
    if (found.size() > 1) {
      throw SqlErrors.at(
          position,
          "More than one table has a column \"" + name + "\". Search each in a subquery.");
    }
    return found.stream().findFirst();
  }

  /** In a form that goes away where no row has the attribute. */
  private SqlNode isAbsent(FieldLocation attribute) {
    SqlNode present = Trees.call(SqlStdOperatorTable.IS_NOT_NULL, attribute.value(position));
    return Trees.call(SqlStdOperatorTable.IS_NOT_TRUE, SearchOperator.seldom(present));
  }
}
