package org.siglake.datafile.accelerator;

import com.google.common.math.IntMath;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IntsRefBuilder;
import org.apache.lucene.util.LSBRadixSorter;
import org.apache.lucene.util.StringHelper;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.model.Sorted;

/**
 * Tells which blocks of 2,048 rows of a row group may have a token, with one small read. It takes
 * under 14 bits for each different token of a block, and is wrong about one block in 4,096.
 *
 * <p>It is a Golomb-coded set. A token's Murmur3 hash, as a fraction of 2^32, picks one of the
 * {@linkplain ChecksummedBlocks pieces} and a position within that. An entry is {@code position *
 * (blocks + 1) + block}, where the block past the last stands for all. A piece has three of
 * Lucene's varints: its number of positions, its number of entries, and a number of bits {@code k}.
 * Then comes the gap before each entry, with the lowest bit first: {@code gap >> k} zeros, a one,
 * and the lowest {@code k} bits. An instance builds one, and is not thread-safe.
 */
public final class TokenFilter {
  public static final String KIND = "tokens.v1";

  /** It has only the tokens that the column's {@link PatternIndex} leaves out. */
  public static final String VARIABLES_KIND = "variable-tokens.v1";

  public static final int BLOCK_ROWS = 2048;

  private static final int BITS_PER_ENTRY = 12;
  private static final int ENTRIES_PER_PIECE = 1024;
  private static final int RECENT_BITS = 13;

  private final long maxEntries;
  private final IntsRefBuilder hashes = new IntsRefBuilder();
  private final IntsRefBuilder blockEnds = new IntsRefBuilder();
  private final IntsRefBuilder everywhere = new IntsRefBuilder();

  /** Keeps most repeats within a block out of the list. */
  private final int[] recent = new int[1 << RECENT_BITS];

  private final int[] recentEverywhere = new int[1 << (RECENT_BITS - 3)];

  TokenFilter(long maxBytes) {
    this.maxEntries = maxBytes / (2 * Integer.BYTES);
  }

  /** Adds a token to the block at hand. */
  void add(byte[] token, int length) {
    int hash = hash(token, 0, length);
    if (isNew(hash, recent)) {
      hashes.append(hash);
    }
  }

  void addToEveryBlock(byte[] token, int length) {
    int hash = hash(token, 0, length);
    if (isNew(hash, recentEverywhere)) {
      everywhere.append(hash);
    }
  }

  private boolean isNew(int hash, int[] latest) {
    int slot = hash & (latest.length - 1);
    boolean known = latest[slot] == hash && hash != 0;
    latest[slot] = hash;
    return !known && !isFull();
  }

  void endBlock() {
    blockEnds.append(hashes.length());
    Arrays.fill(recent, 0);
  }

  /** Nothing if the tokens were too many. Every block must have ended. */
  Optional<Accelerator.Built> build(String kind) {
    if (isFull()) {
      return Optional.empty();
    }
    int shared = sortDistinct(everywhere.ints(), everywhere.length());
    for (int i = 0; i < shared; i++) {
      hashes.append(everywhere.intAt(i));
    }
    blockEnds.append(hashes.length());

    int stride = blockEnds.length();
    int pieces = hashes.length() / ENTRIES_PER_PIECE + 1;
    long range = Math.min(Integer.MAX_VALUE, (hashes.length() + 16L) << BITS_PER_ENTRY);
    int positions = (int) (range / pieces / stride);
    int[] entries = hashes.ints();
    for (int block = 0, i = 0; block < stride; block++) {
      for (int end = blockEnds.intAt(block); i < end; i++) {
        entries[i] = scale(entries[i], pieces * positions) * stride + block;
      }
    }
    int count = sortDistinct(entries, hashes.length());

    List<byte[]> encoded = new ArrayList<>();
    int span = positions * stride;
    for (int piece = 0, from = 0; piece < pieces; piece++) {
      int to = Sorted.countBelow(i -> entries[i], count, (piece + 1L) * span);
      int bits = IntMath.log2(Math.max(1, span / (to - from + 1)), RoundingMode.FLOOR);
      ByteBuilder bytes =
          new ByteBuilder()
              .appendVarint(positions)
              .appendVarint((long) to - from)
              .appendVarint(bits);
      appendGaps(entries, from, to, piece * span, bits, bytes);
      encoded.add(ChecksummedBlocks.seal(Arrays.copyOf(bytes.array(), bytes.length())));
      from = to;
    }
    return Optional.of(new Accelerator.Built(kind, encoded));
  }

  /** The rows, of a row group that has so many, that may have the token. */
  public static RoaringBitmap lookUp(Accelerator filter, BytesRef token, int rows, RangeReader file)
      throws IOException {
    int hash = hash(token.bytes, token.offset, token.length);
    int number = scale(hash, filter.pieces());
    byte[] piece = filter.read(number, file);
    long endBit = (long) Byte.SIZE * ChecksummedBlocks.open(piece).limit();
    ByteArrayDataInput header = new ByteArrayDataInput(piece);
    int positions = header.readVInt();
    int count = header.readVInt();
    int bits = header.readVInt();
    // Four bytes of ones, as an erased block has them, are their own checksum.
    if (positions <= 0 || count < 0 || (long) Byte.SIZE * header.getPosition() > endBit) {
      throw new IOException("The header of a token filter makes no sense");
    }
    int blocks = IntMath.divide(rows, BLOCK_ROWS, RoundingMode.CEILING);
    long first =
        (scale(hash, filter.pieces() * positions) - (long) number * positions) * (blocks + 1);

    RoaringBitmap found = new RoaringBitmap();
    long bit = (long) Byte.SIZE * header.getPosition();
    long entry = 0;
    for (int i = 0; i < count && entry <= first + blocks; i++) {
      int zeros;
      do {
        if (bit >= endBit || bits < 0 || bits >= Integer.SIZE) {
          throw new IOException("The entries of a token filter reach past its end");
        }
        zeros = Math.min(Integer.SIZE, Long.numberOfTrailingZeros(bitsAt(piece, bit)));
        entry += (long) zeros << bits;
        bit += zeros;
      } while (zeros == Integer.SIZE);
      entry += bitsAt(piece, bit + 1) & ((1L << bits) - 1);
      bit += 1 + bits;
      long block = entry - first;
      if (block == blocks) {
        found.add(0L, rows);
      } else if (block >= 0 && block < blocks) {
        found.add(block * BLOCK_ROWS, Math.min(rows, (block + 1) * BLOCK_ROWS));
      }
    }
    return found;
  }

  private static void appendGaps(
      int[] entries, int from, int to, int base, int bits, ByteBuilder target) {
    long waiting = 0;
    int waitingBits = 0;
    for (int i = from; i < to; i++) {
      int gap = entries[i] - (i == from ? base : entries[i - 1]);
      for (waitingBits += gap >>> bits; waitingBits >= Integer.SIZE; waitingBits -= Integer.SIZE) {
        target.appendInt((int) waiting);
        waiting >>>= Integer.SIZE;
      }
      waiting |= ((gap & ((1L << bits) - 1)) << 1 | 1) << waitingBits;
      waitingBits += bits + 1;
    }
    int length = target.length() + (waitingBits + Byte.SIZE - 1) / Byte.SIZE;
    target.appendLong(waiting).setLength(length);
  }

  /** At least 57 of them. */
  private static long bitsAt(byte[] bytes, long bit) {
    return Bytes.word(bytes, (int) (bit >>> 3)) >>> (bit & 7);
  }

  /** Returns how many are left. */
  private static int sortDistinct(int[] values, int length) {
    new LSBRadixSorter().sort(Integer.SIZE, values, length);
    int count = 0;
    for (int i = 0; i < length; i++) {
      if (count == 0 || values[i] != values[count - 1]) {
        values[count++] = values[i];
      }
    }
    return count;
  }

  long heldBytes() {
    return (long) Integer.BYTES * (hashes.length() + everywhere.length());
  }

  private boolean isFull() {
    return hashes.length() + everywhere.length() > maxEntries;
  }

  private static int hash(byte[] token, int offset, int length) {
    return StringHelper.murmurhash3_x86_32(token, offset, length, 0);
  }

  private static int scale(int hash, int range) {
    return (int) ((Integer.toUnsignedLong(hash) * range) >>> Integer.SIZE);
  }
}
