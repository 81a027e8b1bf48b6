package org.siglake.datafile.column;

import com.github.luben.zstd.Zstd;
import java.util.function.Function;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.QuickZstd;
import org.siglake.bytes.Scratch;

/**
 * A column of text that is kept compressed, and unpacked for each reader. Rows that repeat their
 * stream's attributes take a tenth of the room so. Thread-safe.
 */
public final class PackedTexts {

  private final byte[] packed;
  private final int plainBytes;

  /** All of the column but its bytes. */
  private final ColumnValues offsets;

  public PackedTexts(ColumnValues texts) {
    this.plainBytes = Math.toIntExact(texts.valueBytes());
    this.packed = QuickZstd.compress(texts.bytes(), plainBytes);
    this.offsets = texts.withBytes(new ByteBuilder());
  }

  public ColumnValues unpack() {
    return unpack(new ByteBuilder());
  }

  /** Shows the texts to a reader that keeps none of their bytes. */
  public <T> T read(Function<ColumnValues, T> reader) {
    try (Scratch room = new Scratch(plainBytes)) {
      return reader.apply(unpack(room.builder()));
    }
  }

  private ColumnValues unpack(ByteBuilder room) {
    Zstd.decompressByteArray(
        room.setLength(plainBytes).array(), 0, plainBytes, packed, 0, packed.length);
    return offsets.withBytes(room);
  }

  public int plainBytes() {
    return plainBytes;
  }

  /** About the memory that it takes. */
  public long weight() {
    return packed.length + offsets.weight();
  }
}
