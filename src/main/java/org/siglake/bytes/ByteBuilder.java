package org.siglake.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes that is meant to be cleared and used again. Not thread-safe. */
public final class ByteBuilder {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

  /**
   * Or the closing bracket after one huge value would have it all copied, into half as much again.
   */
  private static final int SPARE_BYTES = 64;

  /**
   * From here on it grows in smaller steps, since the collector treats huge arrays as a special
   * case.
   */
  private static final int LARGE_BYTES = 1024 * 1024;

  private byte[] bytes = new byte[256];
  private int length;

  /** The bytes, valid up to {@link #length} and until the next append. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public boolean isEmpty() {
    return length == 0;
  }

  public ByteBuilder clear() {
    return setLength(0);
  }

  /** Cuts the bytes short, or makes room for the caller to fill through {@link #array}. */
  public ByteBuilder setLength(int newLength) {
    if (newLength > bytes.length) {
      int more = bytes.length < LARGE_BYTES ? bytes.length / 2 : bytes.length / 8;
      bytes = Arrays.copyOf(bytes, Math.max(newLength + SPARE_BYTES, bytes.length + more));
    }
    length = newLength;
    return this;
  }

  public ByteBuilder append(int value) {
    setLength(length + 1);
    bytes[length - 1] = (byte) value;
    return this;
  }

  public ByteBuilder append(byte[] source, int start, int end) {
    int at = length;
    setLength(length + end - start);
    System.arraycopy(source, start, bytes, at, end - start);
    return this;
  }

  public ByteBuilder append(byte[] source) {
    return append(source, 0, source.length);
  }

  public ByteBuilder append(ByteBuilder source) {
    return append(source.bytes, 0, source.length);
  }

  /** Appends four bytes, the lowest first. */
  public ByteBuilder appendInt(int value) {
    setLength(length + Integer.BYTES);
    INTS.set(bytes, length - Integer.BYTES, value);
    return this;
  }

  /** Appends eight bytes, the lowest first. */
  public ByteBuilder appendLong(long value) {
    setLength(length + Long.BYTES);
    LONGS.set(bytes, length - Long.BYTES, value);
    return this;
  }

  /** Appends seven bits at a time, the lowest first, with the eighth set while more follow. */
  public ByteBuilder appendVarint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      append((int) rest | 0x80);
    }
    return append((int) rest);
  }

  /** Appends text as UTF-8. */
  public ByteBuilder append(String text) {
    return append(text.getBytes(UTF_8));
  }

  /** Appends two lower-case hexadecimal digits. */
  public ByteBuilder appendHex(byte value) {
    setLength(length + 2);
    bytes[length - 2] = HEX[(value >> 4) & 0xf];
    bytes[length - 1] = HEX[value & 0xf];
    return this;
  }

  /** Appends UTF-8 text as a JSON string, with its quotes. */
  public ByteBuilder appendJsonString(byte[] text, int start, int end) {
    append('"');
    int plain = start;
    for (int i = start; i < end; i++) {
      byte next = text[i];
      if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
        append(text, plain, i).append('\\');
        plain = i + 1;
        switch (next) {
          case '"', '\\' -> append(next);
          case '\n' -> append('n');
          case '\r' -> append('r');
          case '\t' -> append('t');
          default -> append('u').append('0').append('0').appendHex(next);
        }
      }
    }
    return append(text, plain, end).append('"');
  }

  /** The bytes as UTF-8 text. */
  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }
}
