package org.siglake.otlp;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the fields of one protobuf message in an array, and builds nothing from them. A
 * field's kind is told by its whole tag, so one of an unexpected wire type is just an unknown one.
 * Not thread-safe.
 *
 * <p>The generated classes refuse a whole request for one bad byte of text. They also take 0.8 µs
 * to read a record like the benchmark's, where this takes 0.3.
 *
 * <p>A field that is not repeated may come more than once all the same. The last then counts,
 * unless it is a message, whose parts are merged by reading them one after another.
 */
final class ProtoFields {
  static final int VARINT = WireFormat.WIRETYPE_VARINT;
  static final int FIXED64 = WireFormat.WIRETYPE_FIXED64;
  static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;

  /** A tag is the field's number shifted by this much, and then its wire type. */
  static final int TYPE_BITS = 3;

  private static final int[] NO_PARTS = new int[0];

  private final byte[] bytes;
  private int offset;
  private CodedInputStream in;

  /** The start and the end of each part after the first. Nearly always there is none. */
  private int[] laterParts = NO_PARTS;

  private int partsAdded;
  private int partsRead;

  /** The message that {@link #findOneOf} has merged, if it came in parts. */
  private @Nullable ProtoFields merged;

  private int tag;
  private long number;
  private int start;
  private int end;

  ProtoFields(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  ProtoFields(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.offset = start;
    this.in = CodedInputStream.newInstance(bytes, start, end - start);
  }

  boolean next() throws IOException {
    tag = in.readTag();
    if (tag == 0) {
      return startNextPart() && next();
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

  /** Goes to the field that counts among those of a {@code oneof}, if there is one. */
  boolean findOneOf(IntPredicate members) throws IOException {
    int foundTag = 0;
    long foundNumber = 0;
    int foundStart = 0;
    int foundEnd = 0;
    while (next()) {
      if (members.test(tag)) {
        if (tag == foundTag && WireFormat.getTagWireType(tag) == BYTES) {
          merged =
              messageAfter(merged == null ? new ProtoFields(bytes, foundStart, foundEnd) : merged);
        } else {
          merged = null;
        }
        foundTag = tag;
        foundNumber = number;
        foundStart = start;
        foundEnd = end;
      }
    }
    tag = foundTag;
    number = foundNumber;
    start = foundStart;
    end = foundEnd;
    return foundTag != 0;
  }

  int tag() {
    return tag;
  }

  /** The value of a varint or fixed field. */
  long number() {
    return number;
  }

  /** The value of an enum, of which only the low 32 bits count. */
  int enumNumber() {
    return (int) number;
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
    return merged == null ? new ProtoFields(bytes, start, end) : merged;
  }

  /** As {@link #message}, merged with what the same field held before, which must be unread. */
  ProtoFields messageAfter(@Nullable ProtoFields earlier) {
    if (earlier == null) {
      return new ProtoFields(bytes, start, end);
    }
    if (!isEmpty()) {
      earlier.addPart(start, end);
    }
    return earlier;
  }

  private void addPart(int partStart, int partEnd) {
    if (partsAdded == laterParts.length) {
      laterParts = Arrays.copyOf(laterParts, 2 * partsAdded + 2);
    }
    laterParts[partsAdded++] = partStart;
    laterParts[partsAdded++] = partEnd;
  }

  private boolean startNextPart() {
    if (partsRead == partsAdded) {
      return false;
    }
    offset = laterParts[partsRead++];
    in = CodedInputStream.newInstance(bytes, offset, laterParts[partsRead++] - offset);
    return true;
  }
}
