package org.siglake.sql.plan.scan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.Completeness;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;
import org.siglake.tokenizer.Tokenizer;

/**
 * What a name in FROM stands for: one table, or every index that a pattern matches.
 *
 * @param schema the columns that a query sees. Only a member's own schema has its field ids.
 * @param waiting the rows of matching names that have no table
 * @param warnings what the caller should know of rows that it will not see as they are stored
 */
public record Relation(
    List<TableView> members, Schema schema, Completeness waiting, List<String> warnings) {
  /** The column of a pattern that tells which index a row is from. No field may take the name. */
  public static final String INDEX_COLUMN = "_index";

  /** The hidden {@code _seq} under a name that no declared column can take from it. */
  public static final String TIEBREAK_COLUMN = "$seq";

  public static Relation of(TableView table) {
    return new Relation(List.of(table), table.schema(), Completeness.WHOLE, List.of());
  }

  /** Joins columns by name, in any letter case, and makes text of those whose types clash. */
  public static Relation union(List<TableView> indexes, Completeness waiting) {
    Map<String, NestedField> columns = new LinkedHashMap<>();
    for (TableView index : indexes) {
      for (NestedField column : index.schema().columns()) {
        columns.merge(
            column.name().toLowerCase(Locale.ROOT),
            NestedField.optional(columns.size() + 1, column.name(), column.type()),
            (first, next) ->
                first.type().equals(next.type())
                    ? first
                    : NestedField.optional(first.fieldId(), first.name(), Types.StringType.get()));
      }
    }
    columns.put(
        INDEX_COLUMN,
        NestedField.required(columns.size() + 1, INDEX_COLUMN, Types.StringType.get()));
    List<String> warnings = new ArrayList<>();
    Schema schema = new Schema(List.copyOf(columns.values()));
    indexes.stream()
        .flatMap(index -> index.schema().columns().stream())
        .filter(own -> !isUnconverted(own, schema))
        .map(
            own ->
                "The column \"%s\" has several types in these indexes, so it is read, and compared, as text."
                    .formatted(schema.caseInsensitiveFindField(own.name()).name()))
        .forEach(warnings::add);
    return new Relation(indexes, schema, waiting, warnings);
  }

  /** The columns that a query can name and that {@code *} leaves out. Any other column wins. */
  public List<NestedField> hiddenColumns() {
    return Stream.of(HiddenColumn.values())
        .filter(hidden -> schema.caseInsensitiveFindField(hidden.sqlName()) == null)
        .map(hidden -> NestedField.from(hidden.field()).withName(hidden.sqlName()).build())
        .toList();
  }

  /** Those of the schema, and then the hidden ones. */
  public List<NestedField> allColumns() {
    return Stream.concat(schema.columns().stream(), hiddenColumns().stream()).toList();
  }

  /** The hidden column that a name stands for in the rows of one member. */
  public Optional<HiddenColumn> hidden(TableView member, String column) {
    if (column.equals(TIEBREAK_COLUMN)) {
      return Optional.of(HiddenColumn.SEQ);
    }
    NestedField joined = schema.caseInsensitiveFindField(column);
    return HiddenColumn.named(column)
        .filter(hidden -> member.schema().caseInsensitiveFindField(column) == null)
        .filter(hidden -> joined == null || joined.type().equals(hidden.field().type()));
  }

  /** The stored or hidden column of a member whose values a query sees, unchanged, by a name. */
  public Optional<NestedField> source(TableView member, String column) {
    return hidden(member, column)
        .map(HiddenColumn::field)
        .or(
            () ->
                Optional.ofNullable(member.schema().caseInsensitiveFindField(column))
                    .filter(own -> isUnconverted(own, schema)));
  }

  /** The tokenizer on which the members that have a column agree, else the default one. */
  public Tokenizer tokenizer(String column) {
    Set<Tokenizer> tokenizers = EnumSet.noneOf(Tokenizer.class);
    for (TableView member : members) {
      NestedField own = member.schema().caseInsensitiveFindField(column);
      if (own != null) {
        tokenizers.add(member.mapping().tokenizer(own.name()));
      }
    }
    return tokenizers.size() == 1 ? tokenizers.iterator().next() : Tokenizer.DEFAULT;
  }

  /** The promotion that has made a column, if it is one that no index declares. */
  public Optional<Promotion> promotion(String column) {
    boolean declared =
        members.stream()
            .flatMap(member -> member.mapping().fieldMappings().stream())
            .anyMatch(field -> field.name().equalsIgnoreCase(column));
    return members.stream()
        .flatMap(member -> member.promotions().stream())
        .filter(promotion -> !declared && promotion.column().equalsIgnoreCase(column))
        .findFirst();
  }

  public boolean isSearchedByDefault(String column) {
    return members.stream()
        .flatMap(member -> member.mapping().defaultSearchFields().stream())
        .anyMatch(column::equalsIgnoreCase);
  }

  /** The column of the event time, if every member has it under one name. */
  public Optional<String> timeColumn() {
    String first = members.get(0).mapping().timestampField();
    return Optional.of(first)
        .filter(
            name ->
                members.stream()
                    .allMatch(member -> member.mapping().timestampField().equals(name)));
  }

  /** Whether a column is a member's event time, in microseconds or in nanoseconds. */
  public boolean isTime(String column) {
    return members.stream()
        .flatMap(member -> member.mapping().sortColumns().stream())
        .anyMatch(column::equalsIgnoreCase);
  }

  /** The leading columns by which every member is sorted. */
  public List<String> sortColumns() {
    List<String> shared = new ArrayList<>(members.get(0).mapping().sortColumns());
    members.forEach(member -> shared.retainAll(member.mapping().sortColumns()));
    return shared;
  }

  /** The columns of a member that a query sees as they are stored, so that their bounds hold. */
  public Schema unconvertedColumns(TableView member) {
    return new Schema(
        member.schema().columns().stream().filter(own -> isUnconverted(own, schema)).toList());
  }

  private static boolean isUnconverted(NestedField own, Schema joined) {
    return joined.caseInsensitiveFindField(own.name()).type().equals(own.type());
  }
}
