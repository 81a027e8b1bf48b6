package org.siglake.datafile;

import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Encodes the values of one column of a row group into Parquet pages. */
final class ColumnEncoder {
  static final int BOUND_BYTES = 64;

  /** A page is the least that can be read, so a search that finds one row decodes this many. */
  private static final int PAGE_ROWS = 4096;

  private static final int OUTSIZED_VALUE_BYTES = 128 * 1024;
  private static final int NOT_REPEATED = 0;
  private static final int NULL = 0;

  private ColumnEncoder() {}

  /** A sorted column is one of times. */
  static void encode(
      ColumnValues values,
      ColumnDescriptor column,
      boolean sorted,
      ColumnChunkPageWriteStore pages) {
    // A store of its own, so that the column can be written whole before the next one starts.
    MessageType alone = new MessageType("table", column.getPrimitiveType());
    try (ColumnWriteStore store = properties(values, sorted).newColumnWriteStore(alone, pages)) {
      ColumnWriter writer = store.getColumnWriter(column);
      PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
      int present = column.getMaxDefinitionLevel();
      for (int row = 0; row < values.size(); row++) {
        if (values.isNull(row)) {
          writer.writeNull(NOT_REPEATED, NULL);
        } else {
          write(values, row, type, writer, present);
        }
        store.endRecord();
      }
      store.flush();
    }
  }

  private static void write(
      ColumnValues values, int row, PrimitiveTypeName type, ColumnWriter writer, int present) {
    switch (type) {
      case BINARY -> {
        int start = values.start(row);
        Binary bytes = Binary.fromReusedByteArray(values.bytes(), start, values.end(row) - start);
        writer.write(bytes, NOT_REPEATED, present);
      }
      case INT64 -> writer.write(values.number(row), NOT_REPEATED, present);
      case DOUBLE ->
          writer.write(Double.longBitsToDouble(values.number(row)), NOT_REPEATED, present);
      case BOOLEAN -> writer.write(values.number(row) == 1, NOT_REPEATED, present);
      default -> throw new IllegalStateException("No field type is stored as " + type);
    }
  }

  private static ParquetProperties properties(ColumnValues values, boolean sorted) {
    ParquetProperties.Builder builder =
        ParquetProperties.builder()
            .withPageRowCountLimit(PAGE_ROWS)
            .withSizeStatisticsEnabled(false);
    if (sorted) {
      builder.withValuesWriterFactory(TimeDeltas.FACTORY);
    }
    if (values.longestValue() > OUTSIZED_VALUE_BYTES) {
      // A dictionary, bounds and a page of many rows would each hold copies of such values.
      builder
          .withDictionaryEncoding(false)
          .withStatisticsEnabled(false)
          .withMinRowCountForPageSizeCheck(1)
          .withMaxRowCountForPageSizeCheck(1);
    }
    return builder.build();
  }
}
