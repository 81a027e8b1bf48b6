package org.siglake.sql.plan.search;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.Columns.Origin;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SqlErrors;

/**
 * Refuses a field whose values may lie in a column that a subquery has left out. The other places
 * of the field would give a part of its rows, as if they were all.
 */
record UnseenColumns(Columns columns, StatementFields statement, SqlParserPos position) {
  /** For a name that is no column of the SELECT. */
  void requireNone(String name) {
    Optional<String> holder = holders(name).findFirst();
    if (holder.isPresent()) {
      throw error(name, holder.get());
    }
  }

  /** Whether a name, in that letter case, is a field of a table whose subquery leaves it out. */
  boolean has(String name) {
    Predicate<String> inAnotherCase =
        holder -> holder.equalsIgnoreCase(name) && !holder.equals(name);
    return !holders(name).allMatch(inAnotherCase);
  }

  /** The attributes lack a key that has filled a column. */
  void requireAliases(String key, Column attributes, List<FieldLocation> aliases) {
    for (Origin source : attributes.sources()) {
      for (Origin holder : filledBy(key, source).toList()) {
        if (aliases.stream().noneMatch(alias -> alias.column().sources().contains(holder))) {
          throw error(key, holder.name());
        }
      }
    }
  }

  SiglakeException error(String field, String column) {
    return SqlErrors.at(
        position,
        ("The field \"%s\" needs the column \"%s\", which is out of sight here. Select it in the subquery under that name,"
                + " or move the condition into the SELECT that names the table.")
            .formatted(field, column));
  }

  /** The columns out of sight, in the tables whose log rows the SELECT sees. */
  private Stream<String> holders(String name) {
    return columns.ofLogRows().stream()
        .flatMap(column -> column.sources().stream())
        .distinct()
        .flatMap(source -> holders(name, source));
  }

  private Stream<String> holders(String name, Origin source) {
    Relation relation = source.relation();
    Stream<String> own =
        relation.allColumns().stream()
            .map(NestedField::name)
            .filter(
                column -> column.equalsIgnoreCase(name) && relation.promotion(column).isEmpty());
    Stream<String> aliases =
        filledBy(name, source).filter(holder -> !isSeen(holder)).map(Origin::name);
    Stream<String> attributes =
        Stream.of(DocMapping.ATTRIBUTES)
            .filter(
                column ->
                    relation.schema().findField(column) != null && columns.named(column).isEmpty())
            .filter(column -> name.equals(SearchScope.LEVEL) || statement.has(relation, name));
    return Streams.concat(own, aliases, attributes);
  }

  private boolean isSeen(Origin stored) {
    return columns.all().stream().anyMatch(column -> column.sources().contains(stored));
  }

  /** The columns of which a key is an alias, in the table of some column. */
  private static Stream<Origin> filledBy(String key, Origin source) {
    Relation relation = source.relation();
    return source
        .mappings()
        .flatMap(mapping -> mapping.columnOf(key).stream())
        .flatMap(name -> Stream.ofNullable(relation.schema().caseInsensitiveFindField(name)))
        .map(column -> new Origin(relation, column.name()));
  }
}
