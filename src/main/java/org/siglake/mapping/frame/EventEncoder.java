package org.siglake.mapping.frame;

import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.TimeRange;

/** Encodes finished rows of {@code events} for the WAL. Not thread-safe. */
public final class EventEncoder implements AutoCloseable {
  public static final String DEFAULT_HOST = "unknown";
  public static final String DEFAULT_SOURCE = "otel";
  public static final String DEFAULT_SOURCETYPE = "otel:logs";
  public static final String DEFAULT_INDEX = "main";

  static final Schema SCHEMA = ArrowBatches.schema(BuiltInTables.EVENTS.docMapping());
  private static final int INITIAL_ROWS = 128;

  /** The next row's values, as well-formed UTF-8. The caller fills one again and again. */
  public static final class Row {
    public final ByteBuilder host = new ByteBuilder();
    public final ByteBuilder source = new ByteBuilder();
    public final ByteBuilder sourcetype = new ByteBuilder();
    public final ByteBuilder index = new ByteBuilder();
    public final ByteBuilder raw = new ByteBuilder();

    /** A JSON object. Where a key comes twice, the later value wins. */
    public final ByteBuilder attributes = new ByteBuilder();
  }

  private final VectorSchemaRoot batch;
  private final TimeStampVector timeColumn;
  private final BigIntVector nanosColumn;
  private final FieldVector hostColumn;
  private final FieldVector sourceColumn;
  private final FieldVector sourcetypeColumn;
  private final FieldVector indexColumn;
  private final FieldVector rawColumn;
  private final FieldVector attributesColumn;
  private final Consumer<FramePayload> sink;
  private final JsonObject attributes = new JsonObject();
  private final ByteBuilder distinctAttributes = new ByteBuilder();
  private int rows;
  private long bytes;
  private TimeRange times = TimeRange.EMPTY;

  /** The sink gets the rows whenever they fill a batch, and the rest on {@link #flush}. */
  public EventEncoder(BufferAllocator allocator, Consumer<FramePayload> sink) {
    this.batch = ArrowBatches.allocate(SCHEMA, INITIAL_ROWS, allocator);
    this.timeColumn = (TimeStampVector) batch.getVector(DocMapping.TIMESTAMP);
    this.nanosColumn = (BigIntVector) batch.getVector(DocMapping.TIMESTAMP_NS);
    this.hostColumn = batch.getVector("host");
    this.sourceColumn = batch.getVector("source");
    this.sourcetypeColumn = batch.getVector("sourcetype");
    this.indexColumn = batch.getVector("index");
    this.rawColumn = batch.getVector("raw");
    this.attributesColumn = batch.getVector(DocMapping.ATTRIBUTES);
    this.sink = sink;
  }

  public void add(long nanos, Row row) {
    long micros = EventTime.toMicros(nanos);
    timeColumn.setSafe(rows, micros);
    nanosColumn.setSafe(rows, nanos);
    set(hostColumn, row.host);
    set(sourceColumn, row.source);
    set(sourcetypeColumn, row.sourcetype);
    set(indexColumn, row.index);
    set(rawColumn, row.raw);
    attributes.parse(row.attributes);
    attributes.writeRest(JsonObject.Unclaimed.WRITE, distinctAttributes);
    if (!distinctAttributes.isEmpty()) {
      set(attributesColumn, distinctAttributes);
    }
    times = times.span(new TimeRange(micros, micros));
    rows++;
    if (FramePayload.fillsBatch(rows, bytes)) {
      flush();
    }
  }

  /** Writes a finished row as a document, for a table of another shape, and gives its time. */
  public static long toDocument(FrameRows frame, int row, ByteBuilder document) {
    Function<String, FrameRows.Column> column =
        name -> frame.columns().get(SCHEMA.getFields().indexOf(SCHEMA.findField(name)));
    long nanos = column.apply(DocMapping.TIMESTAMP_NS).number(row);
    column.apply(DocMapping.ATTRIBUTES).text(row, document);
    if (document.isEmpty()) {
      document.append('{');
    } else {
      document.setLength(document.length() - 1).append(',');
    }
    ByteBuilder line = new ByteBuilder();
    column.apply("raw").text(row, line);
    document.append("\"@timestamp\":\"" + Instant.EPOCH.plusNanos(nanos) + "\",\"message\":");
    document.appendJsonString(line.array(), 0, line.length()).append('}');
    return nanos;
  }

  public void flush() {
    if (rows > 0) {
      batch.setRowCount(rows);
      sink.accept(FramePayload.of(batch, times, FrameKeys.NONE));
      ArrowBatches.clear(batch);
      rows = 0;
      bytes = 0;
      times = TimeRange.EMPTY;
    }
  }

  @Override
  public void close() {
    batch.close();
  }

  private void set(FieldVector column, ByteBuilder value) {
    ArrowBatches.setValue(column, rows, value);
    bytes += value.length();
  }
}
