package org.siglake.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.model.Instants;

/** Turns records into the columns of {@code query_audit}. */
final class AuditRows {
  private final VectorSchemaRoot columns;
  private int row;

  private AuditRows(VectorSchemaRoot columns) {
    this.columns = columns;
  }

  static VectorSchemaRoot of(List<AuditRecord> records, BufferAllocator allocator) {
    VectorSchemaRoot columns =
        ArrowBatches.allocate(
            ArrowBatches.schema(BuiltInTables.QUERY_AUDIT.docMapping()), records.size(), allocator);
    try {
      records.forEach(new AuditRows(columns)::add);
      columns.setRowCount(records.size());
      return columns;
    } catch (RuntimeException | OutOfMemoryError e) {
      columns.close();
      throw e;
    }
  }

  private void add(AuditRecord record) {
    ((TimeStampVector) columns.getVector(DocMapping.TIMESTAMP))
        .setSafe(row, Instants.toMicros(record.timestamp()));
    text("subject", record.caller().subject());
    text("email", record.caller().email());
    text("endpoint", record.endpoint());
    text("query", record.query());
    text("format", record.format());
    text("priority", record.priority());
    number("duration_ms", record.duration().toMillis());
    text("status", record.status().toString());
    AuditRecord.Estimate estimate = record.estimate();
    if (estimate != null) {
      text("complexity", estimate.complexity());
      number("estimated_bytes_scanned", estimate.bytes());
      number("estimated_rows_processed", estimate.rows());
    }
    ((BitVector) columns.getVector("truncated")).setSafe(row, record.truncated() ? 1 : 0);
    text("error", record.error());
    row++;
  }

  private void text(String column, @Nullable String value) {
    if (value != null) {
      ((VarCharVector) columns.getVector(column)).setSafe(row, value.getBytes(UTF_8));
    }
  }

  private void number(String column, long value) {
    ((BigIntVector) columns.getVector(column)).setSafe(row, value);
  }
}
