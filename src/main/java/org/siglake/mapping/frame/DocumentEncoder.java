package org.siglake.mapping.frame;

import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.TimeRange;

/**
 * Encodes JSON documents for the WAL, each with its arrival time, to be mapped later. A document
 * must be one valid JSON object in well-formed UTF-8. Not thread-safe.
 */
public final class DocumentEncoder implements AutoCloseable {
  /** The most keys that a document may have outside its arrays. Mapping takes memory for each. */
  public static final int MAX_KEYS = 100_000;

  public static final int ARRIVAL_NS = 0;
  public static final int DOCUMENT = 1;
  public static final Schema SCHEMA =
      new Schema(
          List.of(
              Field.notNullable("arrival_ns", FieldType.LONG.arrowType()),
              Field.notNullable("document", FieldType.JSON.arrowType())));

  private static final int INITIAL_ROWS = 32;

  private final VectorSchemaRoot batch;
  private final Consumer<FramePayload> sink;
  private FrameKeys.Builder keys = new FrameKeys.Builder();
  private int rows;
  private long bytes;

  /** The sink gets the rows whenever they fill a batch, and the rest on {@link #flush}. */
  public DocumentEncoder(BufferAllocator allocator, Consumer<FramePayload> sink) {
    this.batch = ArrowBatches.allocate(SCHEMA, INITIAL_ROWS, allocator);
    this.sink = sink;
  }

  public void add(long arrivalNanos, ByteBuilder document) {
    ((BigIntVector) batch.getVector(ARRIVAL_NS)).setSafe(rows, arrivalNanos);
    ArrowBatches.setValue(batch.getVector(DOCUMENT), rows, document);
    rows++;
    bytes += document.length();
    if (FramePayload.fillsBatch(rows, bytes)) {
      flush();
    }
  }

  /** Adds a document that is known again by its id, if it has one. */
  public void add(long arrivalNanos, ByteBuilder document, @Nullable DocumentId id) {
    if (id != null) {
      keys.decisive(DedupKey.ofDocument(id.value(), document), rows);
      if (id.mustBeNew()) {
        keys.decisive(DedupKey.ofId(id.value()), rows);
      } else {
        keys.remembered(DedupKey.ofId(id.value()), rows);
      }
    }
    add(arrivalNanos, document);
  }

  public void flush() {
    if (rows > 0) {
      batch.setRowCount(rows);
      long arrivalNanos = ((BigIntVector) batch.getVector(ARRIVAL_NS)).get(0);
      sink.accept(FramePayload.of(batch, TimeRange.ALL, keys.build(arrivalNanos)));
      keys = new FrameKeys.Builder();
      ArrowBatches.clear(batch);
      rows = 0;
      bytes = 0;
    }
  }

  @Override
  public void close() {
    batch.close();
  }
}
