package org.siglake.ingest.otlp;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;

/**
 * Steps through the fields of one protobuf message in an array, and builds nothing from them. A
 * field's kind is told by its whole tag, so one of an unexpected wire type is just an unknown one.
 * Not thread-safe.
 */
final class ProtoFields {
  static final int VARINT = WireFormat.WIRETYPE_VARINT;
  static final int FIXED64 = WireFormat.WIRETYPE_FIXED64;
  static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;

  /** A tag is the field's number shifted by this much, and then its wire type. */
  static final int TYPE_BITS = 3;

  private final byte[] bytes;
  private final int offset;
  private final CodedInputStream in;
  private int tag;
  private long number;
  private int start;
  private int end;

  ProtoFields(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  private ProtoFields(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.offset = start;
    this.in = CodedInputStream.newInstance(bytes, start, end - start);
  }

  boolean next() throws IOException {
    tag = in.readTag();
    if (tag == 0) {
      return false;
    }
    switch (WireFormat.getTagWireType(tag)) {
      case VARINT -> number = in.readRawVarint64();
      case FIXED64 -> number = in.readRawLittleEndian64();
      case BYTES -> {
        int length = in.readRawVarint32();
        start = offset + in.getTotalBytesRead();
        in.skipRawBytes(length);
        end = start + length;
      }
      default -> in.skipField(tag);
    }
    return true;
  }

  int tag() {
    return tag;
  }

  /** The value of a varint or fixed field. */
  long number() {
    return number;
  }

  /** The array in which a length-delimited field lies, from {@link #start} to {@link #end}. */
  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  boolean isEmpty() {
    return start == end;
  }

  /** The fields of the message that this field holds. */
  ProtoFields message() {
    return new ProtoFields(bytes, start, end);
  }
}
