package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.siglake.bytes.ByteBuilder;

/** Reads a fuzzer's bytes as decisions. Past their end, each decision is the first. */
final class Choices {
  /** What a length or a count is most likely to go wrong with. */
  private static final List<Integer> EXTREMES =
      List.of(0, 1, -1, -7, 0x7f, 0xffff, 1 << 27, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE);

  private final ByteBuffer input;

  Choices(byte[] input) {
    this.input = ByteBuffer.wrap(input);
  }

  boolean hasMore() {
    return input.hasRemaining();
  }

  /** A number from 0 to just below a bound. */
  int below(int bound) {
    return (bound > 256 ? nextByte() << 8 | nextByte() : nextByte()) % bound;
  }

  <T> T oneOf(List<T> options) {
    return options.get(below(options.size()));
  }

  byte[] bytes(int most) {
    int wanted = below(most + 1);
    byte[] bytes = new byte[Math.min(wanted, input.remaining())];
    input.get(bytes);
    return bytes;
  }

  /** A copy with one change: some bytes are replaced, added or removed, or the end is cut off. */
  byte[] edit(byte[] original) {
    int kind = below(8);
    int at = (nextByte() << 8 | nextByte()) % (original.length + 1);
    return switch (kind) {
      case 0 -> splice(original, at, 1, new byte[] {(byte) nextByte()});
      case 1 -> flip(original, at, below(Byte.SIZE));
      case 2 -> splice(original, at, Integer.BYTES, littleEndian(oneOf(EXTREMES)));
      case 3 -> splice(original, at, 1, varint(oneOf(EXTREMES)));
      case 4 -> splice(original, at, below(16), bytes(16));
      case 5 -> splice(original, at, 0, oneOf(EXTREMES).toString().getBytes(US_ASCII));
      case 6 -> splice(original, at, Long.BYTES, new byte[Long.BYTES]);
      default -> Arrays.copyOf(original, at);
    };
  }

  private int nextByte() {
    return input.hasRemaining() ? input.get() & 0xff : 0;
  }

  private static byte[] flip(byte[] original, int at, int bit) {
    byte[] copy = original.clone();
    if (at < copy.length) {
      copy[at] ^= (byte) (1 << bit);
    }
    return copy;
  }

  private static byte[] splice(byte[] original, int at, int removed, byte[] added) {
    int rest = Math.min(at + removed, original.length);
    return Bytes.concat(
        Arrays.copyOf(original, at), added, Arrays.copyOfRange(original, rest, original.length));
  }

  private static byte[] littleEndian(int value) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(Integer.reverseBytes(value)).array();
  }

  private static byte[] varint(int value) {
    ByteBuilder bytes = new ByteBuilder();
    int rest = value;
    while ((rest & ~0x7f) != 0) {
      bytes.append(rest | 0x80);
      rest >>>= 7;
    }
    return Arrays.copyOf(bytes.append(rest).array(), bytes.length());
  }
}
