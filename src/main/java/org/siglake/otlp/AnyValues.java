package org.siglake.otlp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.siglake.otlp.ProtoFields.BYTES;
import static org.siglake.otlp.ProtoFields.FIXED64;
import static org.siglake.otlp.ProtoFields.TYPE_BITS;
import static org.siglake.otlp.ProtoFields.VARINT;

import com.google.common.base.Utf8;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.ArrayValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.common.v1.KeyValueList;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.siglake.bytes.ByteBuilder;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.redact.Redactor;
import org.siglake.mapping.frame.DocumentEncoder;
import tools.jackson.core.io.NumberOutput;

/** Writes OTLP's values and attributes as JSON, or as the text of a column. Not thread-safe. */
final class AnyValues {
  private static final int STRING = AnyValue.STRING_VALUE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int BOOL = AnyValue.BOOL_VALUE_FIELD_NUMBER << TYPE_BITS | VARINT;
  private static final int INT = AnyValue.INT_VALUE_FIELD_NUMBER << TYPE_BITS | VARINT;
  private static final int DOUBLE = AnyValue.DOUBLE_VALUE_FIELD_NUMBER << TYPE_BITS | FIXED64;
  private static final int ARRAY = AnyValue.ARRAY_VALUE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int MAP = AnyValue.KVLIST_VALUE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int BINARY = AnyValue.BYTES_VALUE_FIELD_NUMBER << TYPE_BITS | BYTES;

  /** It points into a table that only profiles have, so here it is no value. */
  private static final int STRING_INDEX =
      AnyValue.STRING_VALUE_STRINDEX_FIELD_NUMBER << TYPE_BITS | VARINT;

  private static final int ARRAY_ITEM = ArrayValue.VALUES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int MAP_ENTRY = KeyValueList.VALUES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int KEY = KeyValue.KEY_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int VALUE = KeyValue.VALUE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final byte[] NOTHING = new byte[0];

  private final TextRepair repair;
  private final Redactor redactor;
  private final int maxDepth;
  private final ByteBuilder key = new ByteBuilder();
  private final ByteBuilder text = new ByteBuilder();
  private int keys;

  /** The values are more than a document may hold. */
  static final class OverLimitException extends IOException {

    OverLimitException(String problem) {
      super(problem);
    }
  }

  /**
   * An attribute that has a column of its own, or another name.
   *
   * @param value the column's text; for one that is renamed, its new key
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Column(String name, byte[] key, ByteBuilder value, boolean renames) {
    Column(String key, ByteBuilder value) {
      this(key, key.getBytes(UTF_8), value, false);
    }

    static Column renamed(String key, String newKey) {
      return new Column(key, key.getBytes(UTF_8), new ByteBuilder().append(newKey), true);
    }
  }

  AnyValues(TextRepair repair, Redactor redactor, int maxDepth) {
    this.redactor = redactor;
    this.repair = repair;
    this.maxDepth = maxDepth;
  }

  /** Starts counting the keys of another resource, scope or record. */
  void begin() {
    keys = 0;
  }

  /** Puts a {@code KeyValue} into its column, or else appends it to a list of JSON members. */
  void attribute(ProtoFields keyValue, List<Column> columns, ByteBuilder members)
      throws IOException {
    ProtoFields value = readEntry(keyValue);
    if (redactor.drops(key)) {
      return;
    }
    // By index, as an iterator here took a tenth of the time that a record does.
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (Arrays.equals(key.array(), 0, key.length(), column.key(), 0, column.key().length)) {
        if (column.renames()) {
          addMember(column.value(), value, members);
        } else {
          setText(column.name(), value, column.value());
        }
        return;
      }
    }
    addMember(key, value, members);
  }

  /** Sets a column to a string's text or to any other value's JSON. No value leaves it as it is. */
  void setText(String field, ProtoFields anyValue, ByteBuilder column) throws IOException {
    if (findValue(anyValue)) {
      if (anyValue.tag() == STRING) {
        setString(field, anyValue, column);
      } else {
        appendFound(anyValue, column.clear(), 1);
        redactor.json(field, column);
      }
    }
  }

  /** Sets a column to the text of a string field. */
  void setString(String field, ProtoFields string, ByteBuilder column) {
    appendText(string, column.clear());
    redactor.text(field, column);
  }

  /** Appends a member for a string field, unless it is empty. */
  void addText(String memberStart, ProtoFields string, ByteBuilder members) {
    if (!string.isEmpty()) {
      int start = members.length();
      appendJsonString(string, members.append(memberStart));
      redactor.member(members, start);
    }
  }

  /** Appends a member for an id, in hexadecimal. One of the wrong length or alphabet is kept. */
  void addId(String memberStart, ProtoFields id, ByteBuilder members) {
    if (id.tag() >= JsonTranscoder.AS_TEXT) {
      addText(memberStart, id, members);
    } else if (!id.isEmpty()) {
      members.append(memberStart).append('"');
      for (int i = id.start(); i < id.end(); i++) {
        members.appendHex(id.bytes()[i]);
      }
      members.append('"');
    }
  }

  private void addMember(ByteBuilder name, ProtoFields value, ByteBuilder members)
      throws IOException {
    int start = members.length();
    appendJson(value, startMember(members, name), 1);
    redactor.member(members, start);
  }

  private void appendText(ProtoFields string, ByteBuilder target) {
    repair.appendText(string.bytes(), string.start(), string.end(), target);
  }

  /** Bytes are often text, in which no rule would find anything once it is base64. */
  private byte[] redact(byte[] binary) {
    Charset charset = Utf8.isWellFormed(binary) ? UTF_8 : ISO_8859_1;
    return redactor.text("", new String(binary, charset)).getBytes(charset);
  }

  private void appendJsonString(ProtoFields string, ByteBuilder json) {
    appendText(string, text.clear());
    json.appendJsonString(text.array(), 0, text.length());
  }

  /** Appends what goes before a member's value. Every member starts with a comma. */
  static ByteBuilder startMember(ByteBuilder members, ByteBuilder key) {
    return members.append(',').appendJsonString(key.array(), 0, key.length()).append(':');
  }

  /** Turns the items from a position on, each led by a comma, into an object or an array. */
  static void enclose(ByteBuilder json, int start, char open, char close) {
    if (json.length() == start) {
      json.append(open);
    }
    json.array()[start] = (byte) open;
    json.append(close);
  }

  /** Reads the key into {@link #key}, and returns the value's fields. */
  private ProtoFields readEntry(ProtoFields keyValue) throws IOException {
    if (++keys > DocumentEncoder.MAX_KEYS) {
      throw new OverLimitException(
          "it has more than the limit of " + DocumentEncoder.MAX_KEYS + " keys");
    }
    key.clear();
    ProtoFields value = null;
    while (keyValue.next()) {
      if (keyValue.tag() == KEY) {
        appendText(keyValue, key.clear());
      } else if (keyValue.tag() == VALUE) {
        value = keyValue.messageAfter(value);
      }
    }
    return value == null ? new ProtoFields(NOTHING) : value;
  }

  private void appendJson(ProtoFields anyValue, ByteBuilder json, int depth) throws IOException {
    if (findValue(anyValue)) {
      appendFound(anyValue, json, depth);
    } else {
      json.append("null");
    }
  }

  private static boolean findValue(ProtoFields anyValue) throws IOException {
    return anyValue.findOneOf(
            tag ->
                switch (tag) {
                  case STRING, BOOL, INT, DOUBLE, ARRAY, MAP, BINARY, STRING_INDEX -> true;
                  default -> false;
                })
        && anyValue.tag() != STRING_INDEX;
  }

  private void appendFound(ProtoFields value, ByteBuilder json, int depth) throws IOException {
    switch (value.tag()) {
      case STRING -> appendJsonString(value, json);
      case BOOL -> json.append(value.number() != 0 ? "true" : "false");
      case INT -> json.append(Long.toString(value.number()));
      case DOUBLE -> {
        double number = Double.longBitsToDouble(value.number());
        // JSON has no NaN and no infinity.
        json.append(
            Double.isFinite(number) ? NumberOutput.toString(number, true) : "\"" + number + "\"");
      }
      case BINARY -> {
        byte[] binary = Arrays.copyOfRange(value.bytes(), value.start(), value.end());
        byte[] kept = redactor.hasRules() ? redact(binary) : binary;
        json.append('"').append(Base64.getEncoder().encode(kept)).append('"');
      }
      case ARRAY -> appendArray(value.message(), json, deeper(depth));
      default -> appendMap(value.message(), json, deeper(depth));
    }
  }

  private void appendArray(ProtoFields items, ByteBuilder json, int depth) throws IOException {
    int start = json.length();
    while (items.next()) {
      if (items.tag() == ARRAY_ITEM) {
        appendJson(items.message(), json.append(','), depth);
      }
    }
    enclose(json, start, '[', ']');
  }

  private void appendMap(ProtoFields entries, ByteBuilder json, int depth) throws IOException {
    int start = json.length();
    while (entries.next()) {
      if (entries.tag() == MAP_ENTRY) {
        ProtoFields value = readEntry(entries.message());
        appendJson(value, startMember(json, key), depth);
      }
    }
    enclose(json, start, '{', '}');
  }

  private int deeper(int depth) throws OverLimitException {
    if (depth >= maxDepth) {
      throw new OverLimitException(
          "a value nests deeper than " + maxDepth + " levels (--max-document-depth)");
    }
    return depth + 1;
  }
}
