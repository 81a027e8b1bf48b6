package org.siglake.datafile;

import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.mapping.Promotion;

/** A column of one data file that holds each value of an attribute, with no change of meaning. */
public record AttributeColumn(String attribute, int fieldId, Promotion.Type type) {
  public NestedField field() {
    return NestedField.optional(
        fieldId,
        "_attribute_" + fieldId,
        switch (type) {
          case STRING -> Types.StringType.get();
          case INT -> Types.LongType.get();
          case FLOAT -> Types.DoubleType.get();
          case BOOL -> Types.BooleanType.get();
        });
  }

  /** Whether a value, cast to text, is just what {@code attr_get} gives. 1.50 would become 1.5. */
  public boolean keepsSpelling() {
    return type != Promotion.Type.FLOAT;
  }
}
