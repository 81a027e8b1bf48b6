package org.siglake.loki.push;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Timestamp;
import com.google.protobuf.WireFormat;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.errors.ErrorCode;
import org.siglake.ingest.PendingRows;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.http.BodyStream;
import org.springframework.util.unit.DataSize;

/** Reads a {@code logproto.PushRequest}, whose fields may come in any order. */
final class ProtobufPush {
  private static final int STREAM = tag(1);
  private static final int LABELS = tag(1);
  private static final int ENTRY = tag(2);
  private static final int TIME = tag(1);
  private static final int LINE = tag(2);
  private static final int METADATA = tag(3);
  private static final int NAME = tag(1);
  private static final int VALUE = tag(2);

  private final byte[] body;
  private final TextRepair repair;
  private final StreamRows rows;

  /** Where the bytes of a string or a message lie. */
  private record Field(int tag, int start, int end) {}

  private interface Visitor {
    void visit(Field field) throws IOException;
  }

  private ProtobufPush(byte[] body, TextRepair repair, StreamRows rows) {
    this.body = body;
    this.repair = repair;
    this.rows = rows;
  }

  static void read(byte[] body, TextRepair repair, StreamRows rows) {
    ProtobufPush push = new ProtobufPush(body, repair, rows);
    try {
      push.forEach(new Field(0, 0, body.length), STREAM, push::readStream);
    } catch (IOException e) {
      throw ErrorCode.INVALID_INPUT.error(
          e, "The body is not a push in protobuf: %s", e.getMessage());
    }
  }

  static byte[] unsnap(byte[] block, DataSize limit, PendingRows pending) {
    try {
      int length = block.length == 0 ? 0 : SnappyDecompressor.getUncompressedLength(block, 0);
      BodyStream.checkSize(length, limit);
      pending.reserve(length);
      byte[] plain = new byte[length];
      if (block.length > 0) {
        new SnappyDecompressor().decompress(block, 0, block.length, plain, 0, length);
      }
      return plain;
    } catch (MalformedInputException e) {
      throw ErrorCode.INVALID_INPUT.error(
          e,
          "The body is not a block of snappy. If it is JSON, send Content-Type: application/json.");
    }
  }

  private void readStream(Field stream) throws IOException {
    LabelText.parse(text(stream, LABELS))
        .ifPresentOrElse(
            rows::startStream,
            () ->
                rows.refuseStream(
                    "its stream's labels are not written as {a=\"b\", c=\"d\"}, each name once"));
    forEach(stream, ENTRY, this::readEntry);
  }

  private void readEntry(Field entry) throws IOException {
    OptionalLong nanos = OptionalLong.empty();
    boolean inRange = true;
    CodedInputStream in = open(entry);
    for (Field field; (field = next(in, entry)) != null; ) {
      if (field.tag == TIME) {
        Timestamp time = Timestamp.parseFrom(open(field));
        inRange =
            time.getSeconds() > Long.MIN_VALUE / 1_000_000_000 + 2
                && time.getSeconds() < Long.MAX_VALUE / 1_000_000_000 - 2;
        nanos = OptionalLong.of(time.getSeconds() * 1_000_000_000 + time.getNanos());
      } else if (field.tag == LINE) {
        repair.appendText(body, field.start, field.end, rows.line());
      } else if (field.tag == METADATA) {
        rows.addMetadata(text(field, NAME), text(field, VALUE));
      }
    }
    if (inRange) {
      rows.endEntry(nanos);
    } else {
      rows.refuseEntry("its time is not between the years 1678 and 2262");
    }
  }

  private String text(Field message, int tag) throws IOException {
    ByteBuilder text = new ByteBuilder();
    forEach(message, tag, field -> repair.appendText(body, field.start, field.end, text.clear()));
    return text.toString();
  }

  private void forEach(Field message, int tag, Visitor visitor) throws IOException {
    CodedInputStream in = open(message);
    for (Field field; (field = next(in, message)) != null; ) {
      if (field.tag == tag) {
        visitor.visit(field);
      }
    }
  }

  private CodedInputStream open(Field message) {
    return CodedInputStream.newInstance(body, message.start, message.end - message.start);
  }

  /** Passes over fields that are numbers. */
  private static @Nullable Field next(CodedInputStream in, Field message) throws IOException {
    for (int tag; (tag = in.readTag()) != 0; in.skipField(tag)) {
      if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        int length = in.readRawVarint32();
        int start = message.start + in.getTotalBytesRead();
        in.skipRawBytes(length);
        return new Field(tag, start, start + length);
      }
    }
    return null;
  }

  private static int tag(int field) {
    return field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  }
}
