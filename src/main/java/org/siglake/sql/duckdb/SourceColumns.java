package org.siglake.sql.duckdb;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.Promotion;
import org.siglake.sql.duckdb.function.AttributeTemplates;
import org.siglake.sql.duckdb.function.FunctionTemplates;
import org.siglake.sql.duckdb.function.JavaFunctions;
import org.siglake.sql.duckdb.function.Quoting;
import org.siglake.sql.plan.scan.AttributeReading;
import org.siglake.sql.plan.scan.FileRead;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.CastType;

/**
 * The SQL for each column of one source of a table's rows: some files, or the buffer. In every
 * source, the column with the field id 7 is called {@code c7}.
 *
 * @param hidden the hidden columns that are wanted
 * @param indexId the SQL for the id of a row's index
 * @param firstSeq the SQL for the {@code _seq} of a file's first row, if the files do not store it
 * @param encoded whether times and bytes come as {@link RowPass} carries them
 */
record SourceColumns(
    Relation relation,
    TableView table,
    FileRead.Shape shape,
    Set<HiddenColumn> hidden,
    String indexId,
    @Nullable String firstSeq,
    boolean encoded) {
  /** For rows that Siglake hands over. */
  static SourceColumns handedOver(
      Relation relation, TableView table, FileRead.Shape shape, Set<HiddenColumn> hidden) {
    return new SourceColumns(
        relation, table, shape, hidden, Quoting.string(table.id().value()), null, true);
  }

  static String name(NestedField column) {
    return "c" + column.fieldId();
  }

  static String type(NestedField column) {
    return FunctionTemplates.typeName(CastType.of(column));
  }

  static String absent(NestedField column) {
    return "CAST(NULL AS " + type(column) + ")";
  }

  /** The columns that the source must have. */
  List<NestedField> stored() {
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    columns.removeIf(column -> unfilled(column).isPresent());
    shape.standIns().stream()
        .filter(standIn -> table.schema().findField(standIn.fieldId()) == null)
        .forEach(standIn -> columns.add(standIn.field()));
    hidden.forEach(column -> columns.add(column.field()));
    return columns;
  }

  /** What the table has for a column of a pattern, which it may lack, or have with another type. */
  String value(NestedField column) {
    NestedField own = table.schema().caseInsensitiveFindField(column.name());
    if (own == null) {
      return column.name().equals(Relation.INDEX_COLUMN)
          ? indexId
          : relation
              .hidden(table, column.name())
              .filter(hidden::contains)
              .map(this::value)
              .orElse(absent(column));
    }
    String value = own(own);
    if (own.type().equals(column.type())) {
      return value;
    }
    // The text that an answer would show for the value.
    return switch (CastType.of(own)) {
      case TIMESTAMP -> "strftime(" + value + ", '%Y-%m-%dT%H:%M:%S.%fZ')";
      case BYTEA -> "to_base64(" + value + ")";
      default -> "CAST(" + value + " AS VARCHAR)";
    };
  }

  String value(AttributeReading reading) {
    Optional<AttributeColumn> standIn =
        shape.standIns().stream()
            .filter(column -> column.attribute().equals(reading.attribute()))
            .findFirst();
    String column = standIn.map(found -> name(found.field())).orElse("");
    String text =
        standIn.filter(AttributeColumn::keepsSpelling).isPresent()
            ? "CAST(" + column + " AS VARCHAR)"
            : AttributeTemplates.of(attributes(), reading.attribute());
    Promotion.Type type = standIn.map(AttributeColumn::type).orElse(Promotion.Type.STRING);
    return value(reading.form(), type, column, text);
  }

  /** A reading from a source that has the attribute as text, and in a column of some type. */
  static String value(AttributeReading.Form form, Promotion.Type type, String column, String text) {
    boolean whole = type == Promotion.Type.INT;
    boolean number = whole || type == Promotion.Type.FLOAT;
    return switch (form) {
      case TEXT -> text;
      case BIGINT -> whole ? column : "CAST(NULL AS BIGINT)";
      case TEXT_UNLESS_BIGINT -> whole ? "CAST(NULL AS VARCHAR)" : text;
      case DOUBLE -> "CAST(" + (number ? column : "NULL") + " AS DOUBLE)";
      case TEXT_UNLESS_DOUBLE -> number ? "CAST(NULL AS VARCHAR)" : text;
      case ALWAYS_BIGINT -> whole ? column : "CAST(" + text + " AS BIGINT)";
      case ALWAYS_DOUBLE -> "CAST(" + (number ? column : text) + " AS DOUBLE)";
    };
  }

  private String value(HiddenColumn column) {
    return column == HiddenColumn.SEQ && firstSeq != null
        ? "(" + firstSeq + " + file_row_number)"
        : name(column.field());
  }

  private String own(NestedField column) {
    Optional<Promotion> unfilled = unfilled(column);
    if (unfilled.isPresent()) {
      return "%s(%s, %s)"
          .formatted(
              JavaFunctions.promoted(unfilled.get().type()),
              attributes(),
              Quoting.string(unfilled.get().attribute()));
    }
    return encoded ? RowPass.decoded(column) : name(column);
  }

  private String attributes() {
    return name(table.schema().findField(DocMapping.ATTRIBUTES));
  }

  private Optional<Promotion> unfilled(NestedField column) {
    return shape.unfilled().stream()
        .filter(promotion -> promotion.column().equals(column.name()))
        .findFirst();
  }
}
