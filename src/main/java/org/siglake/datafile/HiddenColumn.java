package org.siglake.datafile;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns that every table has outside its Iceberg schema. Their field ids lie above those of
 * any schema and of the private columns, so other engines pass them over.
 */
public enum HiddenColumn {
  /** A number that no other row of the table has, and that rises with a sender's rows. */
  SEQ("_seq", 0, Types.LongType.get()),
  LEVEL("detected_level", 1, Types.StringType.get());

  private static final int FIRST_ID = 3 << 29;

  private final String sqlName;

  @SuppressWarnings("ImmutableEnumChecker")
  private final NestedField field;

  HiddenColumn(String sqlName, int number, Type type) {
    this.sqlName = sqlName;
    this.field = NestedField.optional(FIRST_ID + number, "_hidden_" + (FIRST_ID + number), type);
  }

  /** The one that SQL knows by a name, in any letter case. */
  public static Optional<HiddenColumn> named(String name) {
    return Stream.of(values()).filter(column -> column.sqlName.equalsIgnoreCase(name)).findFirst();
  }

  public String sqlName() {
    return sqlName;
  }

  /**
   * As files and batches have it, under a name that leaves {@link #sqlName} free to be declared.
   */
  public NestedField field() {
    return field;
  }

  public boolean is(NestedField column) {
    return column.fieldId() == field.fieldId();
  }

  public boolean isIn(VectorSchemaRoot batch) {
    return batch.getVector(field.name()) != null;
  }

  /** Some columns, and then the hidden ones that a batch has. */
  public static List<NestedField> after(List<NestedField> columns, VectorSchemaRoot batch) {
    return Stream.concat(
            columns.stream(),
            Stream.of(values()).filter(hidden -> hidden.isIn(batch)).map(HiddenColumn::field))
        .toList();
  }
}
