package org.siglake.datafile.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;

/**
 * Goes through the rows of one decompressed page. Text stays where it is, in the page or in the
 * dictionary, with no object for each value. Not thread-safe.
 */
final class PageReader {
  static final int NO_ENTRY = -1;

  private final PrimitiveTypeName type;
  private final byte[] page;
  private final int length;
  private final @Nullable RunLengthBitPackingHybridDecoder levels;
  private final @Nullable RunLengthBitPackingHybridDecoder entries;
  private final @Nullable ValuesReader numbers;
  private final @Nullable Dictionary dictionary;
  private int start;
  private int end;
  private int entry = NO_ENTRY;
  private long number;

  /**
   * The plain values of a dictionary page.
   *
   * @param starts where each lies, with its length if it is text, and then where the last ends
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Dictionary(byte[] bytes, int[] starts) {
    static Dictionary of(ByteBuilder page, PrimitiveTypeName type) {
      IntStream.Builder starts = IntStream.builder().add(0);
      for (int at = 0; at < page.length(); starts.add(at)) {
        at = type == PrimitiveTypeName.BINARY ? endOfText(page.array(), at) : at + Long.BYTES;
      }
      return new Dictionary(page.array(), starts.build().toArray());
    }

    int size() {
      return starts.length - 1;
    }
  }

  /** A page has a dictionary if its encoding uses one. */
  PageReader(
      ColumnDescriptor column,
      ByteBuilder plain,
      Encoding encoding,
      int rows,
      @Nullable Dictionary dictionary)
      throws IOException {
    this.type = column.getPrimitiveType().getPrimitiveTypeName();
    this.page = plain.array();
    this.length = plain.length();
    this.dictionary = dictionary;
    end = column.getMaxDefinitionLevel() > 0 ? endOfText(page, 0) : 0;
    this.levels = end > 0 ? decoder(1, Integer.BYTES, end) : null;
    this.entries = dictionary == null ? null : decoder(page[end], end + 1, length);
    if (dictionary == null && type != PrimitiveTypeName.BINARY) {
      numbers = encoding.getValuesReader(column, ValuesType.VALUES);
      numbers.initFromPage(
          rows, ByteBufferInputStream.wrap(ByteBuffer.wrap(page, end, length - end).slice()));
    } else {
      numbers = null;
    }
  }

  /** Moves to the next row, and tells whether it has a value. */
  boolean next() throws IOException {
    if (levels != null && levels.readInt() == 0) {
      return false;
    }
    if (entries != null && dictionary != null) {
      entry = entries.readInt();
      start = dictionary.starts()[entry];
      end = dictionary.starts()[entry + 1];
      number = Bytes.word(dictionary.bytes(), start);
    } else if (numbers != null) {
      number =
          switch (type) {
            case DOUBLE -> Double.doubleToRawLongBits(numbers.readDouble());
            case BOOLEAN -> numbers.readBoolean() ? 1 : 0;
            default -> numbers.readLong();
          };
    } else {
      start = end;
      end = endOfText(page, start);
      Objects.checkFromToIndex(start, end, length);
    }
    return true;
  }

  /** Moves past a row. */
  void skip() throws IOException {
    if (entries == null) {
      next();
    } else if (levels == null || levels.readInt() != 0) {
      entries.readInt();
    }
  }

  byte[] bytes() {
    return dictionary == null ? page : dictionary.bytes();
  }

  int start() {
    return start + Integer.BYTES;
  }

  int end() {
    return end;
  }

  long number() {
    return number;
  }

  int entry() {
    return entry;
  }

  private static int endOfText(byte[] bytes, int at) {
    return Math.toIntExact(at + Integer.BYTES + (Bytes.word(bytes, at) & 0xffffffffL));
  }

  private RunLengthBitPackingHybridDecoder decoder(int bits, int from, int to) {
    return new RunLengthBitPackingHybridDecoder(
        bits, new ByteArrayInputStream(page, from, to - from));
  }
}
