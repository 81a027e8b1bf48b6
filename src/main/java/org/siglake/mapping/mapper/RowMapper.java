package org.siglake.mapping.mapper;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.frame.FrameRows;
import org.siglake.mapping.frame.MalformedFrameException;
import org.siglake.mapping.frame.UnpackedFrames;
import org.siglake.mapping.mapper.MappedRows.Rejection;

/**
 * Turns what the WAL holds into the columns of a table. The drain and the query buffer both come
 * this way, so a row reads the same before and after its commit. It is quicker for having seen
 * earlier batches of the same senders. Not thread-safe.
 */
public final class RowMapper {
  /** A column that outgrows its estimate is copied into twice the room. */
  private static final double SLACK = 1.125;

  private final DocMapping mapping;
  private final MappingSettings settings;
  private final Schema schema;
  private final DocumentLayout layout;
  private final JsonObject json = new JsonObject();

  /** Whether rows in the shape of {@code events} fill its columns as they are. */
  private final boolean takesFinishedRows;

  /** The bytes that each column took for a row of the last batch. */
  private final double[] bytesPerValue;

  public RowMapper(DocMapping mapping, MappingSettings settings) {
    this.settings = settings;
    this.mapping = mapping;
    DocMapping events = BuiltInTables.EVENTS.docMapping();
    this.takesFinishedRows =
        mapping.resemblesEvents()
            && mapping.fieldMappings().stream()
                .noneMatch(field -> field.required() && events.field(field.name()).isEmpty());
    this.schema = ArrowBatches.schema(mapping);
    this.layout = DocumentLayout.of(mapping);
    this.bytesPerValue = new double[schema.getFields().size()];
  }

  /** Maps some frames into one batch. */
  public MappedRows map(List<FramePayload> frames, BufferAllocator allocator) {
    // First, since a frame may claim any number of rows until it has been checked.
    try (UnpackedFrames unpacked = new UnpackedFrames(frames)) {
      return map(
          unpacked.frames(), frames.stream().mapToLong(FramePayload::plainBytes).sum(), allocator);
    }
  }

  private MappedRows map(List<FrameRows> frames, long plainBytes, BufferAllocator allocator) {
    int capacity = frames.stream().mapToInt(FrameRows::count).sum();
    double mostPerRow = (double) plainBytes / Math.max(1, capacity);
    VectorSchemaRoot columns =
        ArrowBatches.allocate(
            schema,
            capacity,
            column -> Math.min(SLACK * bytesPerValue[column], mostPerRow),
            allocator);
    try {
      Batch batch = new Batch(columns);
      frames.forEach(batch::add);
      columns.setRowCount(batch.rows);
      Arrays.setAll(
          bytesPerValue, column -> columns.getVector(column).getBufferSize() / (batch.rows + 1.0));
      return new MappedRows(columns, batch.rejections, batch.documents.misfits());
    } catch (RuntimeException | OutOfMemoryError e) {
      columns.close();
      throw e;
    }
  }

  private final class Batch {
    private final VectorSchemaRoot columns;
    private final DocumentMapper documents;
    private final ByteBuilder document = new ByteBuilder();
    private final List<Rejection> rejections = new ArrayList<>();
    private int rows;

    Batch(VectorSchemaRoot columns) {
      this.columns = columns;
      this.documents = new DocumentMapper(mapping, settings, layout, json, columns);
    }

    void add(FrameRows frame) {
      if (frame.holdsDocuments()) {
        addDocuments(frame);
      } else if (takesFinishedRows) {
        addFinishedRows(frame);
      } else {
        for (int i = 0; i < frame.count(); i++) {
          addDocument(EventEncoder.toDocument(frame, i, document));
        }
      }
    }

    private void addDocuments(FrameRows frame) {
      FrameRows.Column arrivals = frame.columns().get(DocumentEncoder.ARRIVAL_NS);
      FrameRows.Column texts = frame.columns().get(DocumentEncoder.DOCUMENT);
      for (int i = 0; i < frame.count(); i++) {
        texts.text(i, document);
        addDocument(arrivals.number(i));
      }
    }

    private void addDocument(long arrivalNanos) {
      Optional<String> refusal = mapDocument(arrivalNanos);
      if (refusal.isPresent()) {
        rejections.add(
            new Rejection(
                rows + rejections.size(), arrivalNanos, refusal.get(), document.toString()));
      } else {
        rows++;
      }
    }

    /** Ingest has checked the JSON, so this only names the fault if it is not valid after all. */
    private Optional<String> mapDocument(long arrivalNanos) {
      try {
        return documents.map(document, arrivalNanos, rows);
      } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
        throw new MalformedFrameException(e);
      }
    }

    private void addFinishedRows(FrameRows frame) {
      for (int column = 0; column < frame.columns().size(); column++) {
        FrameRows.Column source = frame.columns().get(column);
        FieldVector target = columns.getVector(frame.schema().getFields().get(column).getName());
        for (int i = 0; i < frame.count(); i++) {
          source.copy(i, target, rows + i);
        }
      }
      rows += frame.count();
    }
  }
}
