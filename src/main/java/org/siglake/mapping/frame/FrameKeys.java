package org.siglake.mapping.frame;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * The keys of one frame, each of one row or of all. A <em>decisive</em> key makes its rows repeats
 * if it is known. Any other is only remembered, for the rows that come later. Immutable.
 *
 * <pre>
 * 0  arrival, ns (long)
 * 8  keys (int)
 * 12 for each: its two halves (long, long), and twice its row, plus 1 if it is decisive (int)
 * </pre>
 */
public final class FrameKeys {
  /** In place of a row: the key is of all the frame's rows. */
  public static final int ALL_ROWS = -1;

  public static final FrameKeys NONE = new Builder().build(0);

  private static final int HEAD_BYTES = Long.BYTES + Integer.BYTES;
  private static final int KEY_BYTES = 2 * Long.BYTES + Integer.BYTES;

  private final long arrivalNanos;
  private final long[] halves;
  private final int[] uses;

  private FrameKeys(long arrivalNanos, long[] halves, int[] uses) {
    this.arrivalNanos = arrivalNanos;
    this.halves = halves;
    this.uses = uses;
  }

  /** Reads what {@link #writeTo} wrote, or returns nothing if the bytes are too few. */
  public static Optional<FrameKeys> read(ByteBuffer bytes) {
    if (bytes.remaining() < HEAD_BYTES) {
      return Optional.empty();
    }
    long arrivalNanos = bytes.getLong();
    int size = bytes.getInt();
    if (size <= 0 || size > bytes.remaining() / KEY_BYTES) {
      return Optional.empty();
    }
    Builder keys = new Builder();
    for (int i = 0; i < size; i++) {
      keys.put(new DedupKey(bytes.getLong(), bytes.getLong()), bytes.getInt());
    }
    return Optional.of(keys.build(arrivalNanos));
  }

  public void writeTo(ByteBuffer bytes) {
    if (!isEmpty()) {
      bytes.putLong(arrivalNanos).putInt(size());
      for (int i = 0; i < size(); i++) {
        bytes.putLong(halves[2 * i]).putLong(halves[2 * i + 1]).putInt(uses[i]);
      }
    }
  }

  /** How much {@link #writeTo} writes. */
  public int bytes() {
    return isEmpty() ? 0 : HEAD_BYTES + size() * KEY_BYTES;
  }

  public long arrivalNanos() {
    return arrivalNanos;
  }

  public boolean isEmpty() {
    return uses.length == 0;
  }

  public int size() {
    return uses.length;
  }

  public DedupKey key(int index) {
    return new DedupKey(halves[2 * index], halves[2 * index + 1]);
  }

  public int row(int index) {
    return uses[index] >> 1;
  }

  public boolean isDecisive(int index) {
    return (uses[index] & 1) == 1;
  }

  public Builder toBuilder() {
    Builder keys = new Builder();
    for (int i = 0; i < size(); i++) {
      keys.put(key(i), uses[i]);
    }
    return keys;
  }

  /** The keys of the frame that is left with only some of its rows, which are given in order. */
  FrameKeys select(int[] kept) {
    Builder keys = new Builder();
    for (int i = 0; i < size(); i++) {
      int row = row(i) == ALL_ROWS ? ALL_ROWS : Arrays.binarySearch(kept, row(i));
      if (row >= 0 || row(i) == ALL_ROWS) {
        keys.put(key(i), 2 * row + (uses[i] & 1));
      }
    }
    return keys.build(arrivalNanos);
  }

  /** Collects keys, those of single rows in their order. Not thread-safe. */
  public static final class Builder {
    private long[] halves = new long[0];
    private int[] uses = new int[0];
    private int size;

    public Builder decisive(DedupKey key, int row) {
      return put(key, 2 * row + 1);
    }

    public Builder remembered(DedupKey key, int row) {
      return put(key, 2 * row);
    }

    private Builder put(DedupKey key, int use) {
      uses = Ints.ensureCapacity(uses, size + 1, size);
      halves = Longs.ensureCapacity(halves, 2 * size + 2, 2 * size);
      halves[2 * size] = key.high();
      halves[2 * size + 1] = key.low();
      uses[size++] = use;
      return this;
    }

    public FrameKeys build(long arrivalNanos) {
      return new FrameKeys(
          arrivalNanos, Arrays.copyOf(halves, 2 * size), Arrays.copyOf(uses, size));
    }
  }
}
