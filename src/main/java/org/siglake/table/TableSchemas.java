package org.siglake.table;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.Promotion;

/** The Iceberg schema, partitioning and order that a config asks for. */
final class TableSchemas {
  private TableSchemas() {}

  /** The declared fields take the ids 1 to n, and {@code attributes} the next. */
  static Schema schema(IndexConfig config) {
    List<NestedField> columns = new ArrayList<>();
    for (FieldMapping field : config.docMapping().fieldMappings()) {
      int id = columns.size() + 1;
      Type type = type(field.type());
      columns.add(
          field.required()
              ? NestedField.required(id, field.name(), type)
              : NestedField.optional(id, field.name(), type));
    }
    if (!config.indexId().isSystemTable()) {
      columns.add(
          NestedField.optional(columns.size() + 1, DocMapping.ATTRIBUTES, type(FieldType.JSON)));
    }
    return new Schema(columns);
  }

  /** Adds a column, with the next free id, for each field that has none. */
  static TableMetadata withFieldsOf(DocMapping mapping, TableMetadata table) {
    List<Promotion> promotions = Promotions.of(table);
    TableMetadata next = table;
    for (FieldMapping field : mapping.fieldMappings()) {
      if (table.spec().partitionType().field(field.name()) != null) {
        throw SiglakeException.invalid(
            "Cannot add field \"%s\": the table's partitions have that name. Choose another.",
            field.name());
      }
      for (Promotion promotion : promotions) {
        if (promotion.column().equalsIgnoreCase(field.name())) {
          throw SiglakeException.invalid(
              "Cannot add field \"%s\": the column of the promoted attribute \"%s\" has that name. Choose another.",
              field.name(), promotion.attribute());
        }
      }
      if (table.schema().findField(field.name()) == null) {
        next = withColumn(field.name(), field.type(), next);
      }
    }
    return next;
  }

  /** Adds a nullable column with the next free id. */
  static TableMetadata withColumn(String name, FieldType type, TableMetadata table) {
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    columns.add(NestedField.optional(table.lastColumnId() + 1, name, type(type)));
    return table.updateSchema(new Schema(columns));
  }

  static PartitionSpec partitioning(Schema schema, DocMapping mapping) {
    String name = mapping.timestampField() + "_day";
    while (schema.caseInsensitiveFindField(name) != null) {
      name += "_";
    }
    return PartitionSpec.builderFor(schema).day(mapping.timestampField(), name).build();
  }

  static SortOrder order(Schema schema, DocMapping mapping) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    mapping.sortColumns().forEach(order::asc);
    return order.build();
  }

  private static Type type(FieldType type) {
    return switch (type) {
      case TEXT, JSON -> Types.StringType.get();
      case LONG -> Types.LongType.get();
      case DOUBLE -> Types.DoubleType.get();
      case BOOL -> Types.BooleanType.get();
      case DATETIME -> Types.TimestampType.withZone();
      case BYTES -> Types.BinaryType.get();
    };
  }
}
