package org.siglake.mapping.frame;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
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
 * Holds a frame's Arrow stream to the two layouts that are written, since Arrow's reader allocates
 * whatever a stream's lengths say. It does not look at the values. Not thread-safe.
 */
public final class FrameValidator {

  private static final int CONTINUATION = -1;

  private final ByteBuffer stream;
  private final int rows;
  private int nextBuffer;

  private FrameValidator(byte[] arrow, int rows) {
    this.stream = ByteBuffer.wrap(arrow).order(ByteOrder.LITTLE_ENDIAN);
    this.rows = rows;
  }

  /** Returns the stream. */
  public static byte[] checked(FramePayload frame) {
    byte[] arrow = frame.arrow();
    try {
      FrameValidator check = new FrameValidator(arrow, frame.count());
      check.batch(check.schema());
      return arrow;
    } catch (RuntimeException e) {
      throw new MalformedFrameException(e);
    }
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

  private void batch(Schema schema) {
    Message message = message(MessageHeader.RecordBatch);
    RecordBatch batch = new RecordBatch();
    message.header(batch);
    ByteBuffer body = take(message.bodyLength());
    require(stream.getInt() == CONTINUATION && stream.getInt() == 0, "end");
    require(batch.length() == rows && rows > 0, "number of rows");
    require(batch.compression() == null && batch.variadicBufferCountsLength() == 0, "encoding");
    require(batch.nodesLength() == schema.getFields().size(), "number of columns");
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
        buffer(batch, body, endOfText(buffer(batch, body, (rows + 1L) * Integer.BYTES)));
      } else {
        buffer(batch, body, (long) rows * Long.BYTES);
      }
    }
    require(nextBuffer == batch.buffersLength(), "number of buffers");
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
