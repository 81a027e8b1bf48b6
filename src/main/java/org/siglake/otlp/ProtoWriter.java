package org.siglake.otlp;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import org.siglake.bytes.ByteBuilder;

/** Writes protobuf front to back, without knowing a message's length ahead. Not thread-safe. */
final class ProtoWriter {
  /** A varint may be padded, so a length has this much room kept for it and is filled in later. */
  private static final int LENGTH_BYTES = 5;

  private static final int RESERVATION_BYTES = 64 * 1024;
  private static final int NEVER_IN_UTF8 = 0xff;

  private final ByteBuilder out = new ByteBuilder();
  private final LongConsumer reserve;
  private final IntPredicate mended;
  private long reserved;

  ProtoWriter(LongConsumer reserve, IntPredicate mended) {
    this.mended = mended;
    this.reserve = reserve;
  }

  void varint(int field, long value) {
    tag(field, WireFormat.WIRETYPE_VARINT);
    out.appendVarint(value);
  }

  void fixed64(int field, long value) {
    tag(field, WireFormat.WIRETYPE_FIXED64);
    out.appendLong(value);
  }

  void fixed32(int field, int value) {
    tag(field, WireFormat.WIRETYPE_FIXED32);
    out.appendInt(value);
  }

  void bytes(int field, byte[] value) {
    tag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    out.appendVarint(value.length);
    out.append(value);
  }

  /**
   * What was mended, and half a surrogate pair, is written as a bad byte, for the reader to count.
   */
  void text(int field, String value) {
    int start = startMessage(field);
    int plain = 0;
    int at = 0;
    while (at < value.length()) {
      int point = value.codePointAt(at);
      if (point >= Character.MIN_SURROGATE
          && (point <= Character.MAX_SURROGATE || mended.test(point))) {
        out.append(value.substring(plain, at)).append(NEVER_IN_UTF8);
        plain = at + 1;
      }
      at += Character.charCount(point);
    }
    out.append(value.substring(plain));
    endMessage(start);
  }

  /** Returns what {@link #endMessage} needs. */
  int startMessage(int field) {
    tag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    return out.setLength(out.length() + LENGTH_BYTES).length();
  }

  void endMessage(int start) {
    int length = out.length() - start;
    for (int at = start - LENGTH_BYTES; at < start; at++) {
      out.array()[at] = (byte) (at < start - 1 ? length | 0x80 : length);
      length >>>= 7;
    }
    while (reserved < out.array().length) {
      reserve.accept(RESERVATION_BYTES);
      reserved += RESERVATION_BYTES;
    }
  }

  CodedInputStream reader() {
    return CodedInputStream.newInstance(out.array(), 0, out.length());
  }

  private void tag(int field, int wireType) {
    out.appendVarint((long) field << ProtoFields.TYPE_BITS | wireType);
  }
}
