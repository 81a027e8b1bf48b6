package org.siglake.loki.push;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Timestamp;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.errors.ErrorCode;
import org.siglake.ingest.TextRepair;
import org.siglake.logql.text.GoStrings;

/** Reads a {@code logproto.PushRequest}, whose fields may come in any order. */
final class ProtobufPush {
  private static final int FIRST = 1 << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int SECOND = 2 << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int THIRD = 3 << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

  /** One of the pairs in {@code {a="b", c="d"}}, with the brace or the comma before it. */
  private static final Pattern LABEL =
      Pattern.compile(
          "\\G\\s*+(?:^\\{|,)\\s*+([^\\s=,{}\"]++)\\s*+=\\s*+(\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\")");

  private static final Pattern END = Pattern.compile("\\s*+(?:,|^\\{)?\\s*+}");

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
      push.forEach(new Field(0, 0, body.length), FIRST, push::readStream);
    } catch (IOException e) {
      throw ErrorCode.INVALID_INPUT.error(
          e, "The body is not a push in protobuf: %s", e.getMessage());
    }
  }

  private void readStream(Field stream) throws IOException {
    startStream(text(stream, FIRST).strip());
    forEach(stream, SECOND, this::readEntry);
  }

  private void startStream(String text) {
    Map<String, String> labels = new HashMap<>();
    int at = 0;
    for (Matcher label = LABEL.matcher(text); label.find(); at = label.end()) {
      Optional<String> value = GoStrings.unquote(label.group(2));
      if (value.isEmpty() || labels.put(label.group(1), value.get()) != null) {
        break;
      }
    }
    if (END.matcher(text).useAnchoringBounds(false).region(at, text.length()).matches()) {
      rows.startStream(labels);
    } else {
      rows.refuseStream(
          "its stream's labels are not written as {a=\"b\", c=\"d\"}, each name once");
    }
  }

  private void readEntry(Field entry) throws IOException {
    OptionalLong nanos = OptionalLong.empty();
    boolean inRange = true;
    CodedInputStream in = open(entry);
    for (Field field; (field = next(in, entry)) != null; ) {
      if (field.tag == FIRST) {
        Timestamp time = Timestamp.parseFrom(open(field));
        inRange =
            time.getSeconds() > Long.MIN_VALUE / 1_000_000_000 + 2
                && time.getSeconds() < Long.MAX_VALUE / 1_000_000_000 - 2;
        nanos = OptionalLong.of(time.getSeconds() * 1_000_000_000 + time.getNanos());
      } else if (field.tag == SECOND) {
        repair.appendText(body, field.start, field.end, rows.line());
      } else if (field.tag == THIRD) {
        rows.addMetadata(text(field, FIRST), text(field, SECOND));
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
}
