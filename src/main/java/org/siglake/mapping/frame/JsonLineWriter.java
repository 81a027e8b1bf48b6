package org.siglake.mapping.frame;

import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.ArrowBatches;
import org.siglake.model.Instants;
import org.siglake.model.TimeText;

/** Writes rows as JSON objects of one line each, for those who follow a table. Not thread-safe. */
public final class JsonLineWriter {

  private final ByteBuilder json = new ByteBuilder();
  private final ByteBuilder text = new ByteBuilder();

  private JsonLineWriter() {}

  /**
   * The chosen rows of a batch by its columns, as SQL would answer. The bytes last until the next
   * row.
   */
  public static void ofBatch(
      VectorSchemaRoot batch, IntPredicate chosen, Consumer<ByteBuilder> sink) {
    JsonLineWriter writer = new JsonLineWriter();
    for (int row = 0; row < batch.getRowCount(); row++) {
      if (chosen.test(row)) {
        sink.accept(writer.columns(batch, row));
      }
    }
  }

  /** The rows of a frame of the WAL: documents as they were sent, or finished rows. */
  public static void ofFrame(
      FramePayload frame, BufferAllocator allocator, Consumer<ByteBuilder> sink) {
    try (UnpackedFrames unpacked = new UnpackedFrames(List.of(frame))) {
      FrameRows rows = unpacked.frames().get(0);
      if (rows.holdsDocuments()) {
        ofDocuments(rows, sink);
        return;
      }
      try (VectorSchemaRoot batch =
          rows.toArrow(IntStream.range(0, rows.count()).toArray(), allocator)) {
        ofBatch(batch, row -> true, sink);
      }
    }
  }

  private static void ofDocuments(FrameRows rows, Consumer<ByteBuilder> sink) {
    ByteBuilder document = new ByteBuilder();
    for (int row = 0; row < rows.count(); row++) {
      rows.columns().get(DocumentEncoder.DOCUMENT).text(row, document);
      // In valid JSON a line can break only between tokens.
      byte[] bytes = document.array();
      for (int at = 0; at < document.length(); at++) {
        if (bytes[at] == '\n' || bytes[at] == '\r') {
          bytes[at] = ' ';
        }
      }
      sink.accept(document);
    }
  }

  private ByteBuilder columns(VectorSchemaRoot batch, int row) {
    json.clear();
    for (FieldVector column : batch.getFieldVectors()) {
      json.append(json.isEmpty() ? '{' : ',');
      text.clear().append(column.getName());
      json.appendJsonString(text.array(), 0, text.length()).append(':');
      if (column.isNull(row)) {
        json.append("null");
      } else {
        value(column, row);
      }
    }
    return json.append('}');
  }

  private void value(FieldVector column, int row) {
    if (column instanceof VarCharVector texts) {
      ArrowBatches.copyValue(texts, row, text);
      json.appendJsonString(text.array(), 0, text.length());
    } else if (column instanceof TimeStampVector times) {
      quoted(TimeText.of(Instants.ofMicros(times.get(row))));
    } else if (column instanceof VarBinaryVector binaries) {
      quoted(Base64.getEncoder().encodeToString(binaries.get(row)));
    } else if (column instanceof Float8Vector doubles && !Double.isFinite(doubles.get(row))) {
      quoted(Double.toString(doubles.get(row)));
    } else {
      json.append(String.valueOf(column.getObject(row)));
    }
  }

  private void quoted(String plain) {
    json.append('"').append(plain).append('"');
  }
}
