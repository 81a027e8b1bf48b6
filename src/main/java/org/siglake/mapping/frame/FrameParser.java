package org.siglake.mapping.frame;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.siglake.mapping.DocMapping;

/**
 * Finds the columns in a frame's Arrow stream, and holds it to the two layouts that are written.
 * Arrow's reader would copy them, and allocate whatever a stream's lengths say. It does not look at
 * the values. Not thread-safe.
 */
final class FrameParser {

  private static final int CONTINUATION = -1;

  private final ByteBuffer stream;
  private final int rows;
  private int nextBuffer;

  private FrameParser(ByteBuffer arrow, int rows) {
    this.stream = arrow.order(ByteOrder.LITTLE_ENDIAN);
    this.rows = rows;
  }

  /** A malformed stream gives a {@link RuntimeException}. */
  static FrameRows parse(ByteBuffer arrow, int rows) {
    FrameParser parser = new FrameParser(arrow, rows);
    return parser.batch(parser.schema());
  }

  private Schema schema() {
    Message message = message(MessageHeader.Schema);
    var stored = new org.apache.arrow.flatbuf.Schema();
    message.header(stored);
    require(message.bodyLength() == 0 && stored.customMetadataLength() == 0, "schema");
    for (int i = 0; i < stored.fieldsLength(); i++) {
      require(stored.fields(i).childrenLength() == 0, "schema");
    }
    Schema schema = Schema.convertSchema(stored);
    require(schema.equals(DocumentEncoder.SCHEMA) || schema.equals(EventEncoder.SCHEMA), "schema");
    return schema;
  }

  private FrameRows batch(Schema schema) {
    Message message = message(MessageHeader.RecordBatch);
    RecordBatch batch = new RecordBatch();
    message.header(batch);
    ByteBuffer body = take(message.bodyLength());
    require(stream.getInt() == CONTINUATION && stream.getInt() == 0, "end");
    require(batch.length() == rows && rows > 0, "number of rows");
    require(batch.compression() == null && batch.variadicBufferCountsLength() == 0, "encoding");
    require(batch.nodesLength() == schema.getFields().size(), "number of columns");
    List<FrameRows.Column> columns = new ArrayList<>();
    for (int i = 0; i < batch.nodesLength(); i++) {
      Field field = schema.getFields().get(i);
      long nulls = batch.nodes(i).nullCount();
      require(batch.nodes(i).length() == rows && nulls >= 0 && nulls <= rows, "number of values");
      ByteBuffer present = buffer(batch, body, (rows + 7L) / Byte.SIZE);
      require(
          field.getName().equals(DocMapping.ATTRIBUTES)
              || BitSet.valueOf(present).nextClearBit(0) >= rows,
          "number of nulls");
      if (field.getType() instanceof ArrowType.Utf8) {
        ByteBuffer offsets = buffer(batch, body, (rows + 1L) * Integer.BYTES);
        columns.add(
            new FrameRows.Column(present, offsets, buffer(batch, body, endOfText(offsets))));
      } else {
        columns.add(
            new FrameRows.Column(present, null, buffer(batch, body, (long) rows * Long.BYTES)));
      }
    }
    require(nextBuffer == batch.buffersLength(), "number of buffers");
    return new FrameRows(schema, rows, columns);
  }

  private int endOfText(ByteBuffer offsets) {
    int end = 0;
    for (int i = 0; i <= rows; i++) {
      int next = offsets.getInt();
      require(next >= end, "order of offsets");
      end = next;
    }
    return end;
  }

  private ByteBuffer buffer(RecordBatch batch, ByteBuffer body, long least) {
    Buffer buffer = batch.buffers(nextBuffer++);
    require(buffer.length() >= least, "length of a buffer");
    return body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private Message message(byte kind) {
    require(stream.getInt() == CONTINUATION, "framing");
    Message message = Message.getRootAsMessage(take(stream.getInt()));
    require(message.headerType() == kind && message.version() == MetadataVersion.V5, "framing");
    return message;
  }

  private ByteBuffer take(long length) {
    ByteBuffer part = stream.slice(stream.position(), Math.toIntExact(length));
    stream.position(stream.position() + part.limit());
    return part;
  }

  private static void require(boolean holds, String what) {
    if (!holds) {
      throw new IllegalArgumentException("wrong " + what);
    }
  }
}
