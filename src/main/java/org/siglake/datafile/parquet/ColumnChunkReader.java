package org.siglake.datafile.parquet;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;

/**
 * Reads chosen rows of one column of one row group, in rising order. Unlike Parquet's own reader,
 * it holds one page at a time, and fetches only the pages that those rows lie in. Not thread-safe.
 */
public final class ColumnChunkReader {
  private final RangeReader file;
  private final ColumnDescriptor column;
  private final Footer.Chunk chunk;
  private final int rows;
  private final List<PageLocation> pages;
  private final ByteBuilder plain;

  private @Nullable Dictionary dictionary;
  private @Nullable Page page;
  private int pageNumber = -1;
  private int nextRow;

  /** The decoders of a page. A required column has no levels. */
  private record Page(@Nullable ValuesReader levels, ValuesReader values, int endRow) {
    boolean nextIsPresent() {
      return levels == null || levels.readInteger() == 1;
    }
  }

  /** Is shown a row's value, whose bytes last until the next. */
  public interface TextVisitor {
    void text(int row, byte[] bytes, int start, int end);
  }

  public ColumnChunkReader(RangeReader file, NestedField column, Footer.RowGroup group)
      throws IOException {
    this(file, column, group, new ByteBuilder());
  }

  /** Pages are decompressed into the builder, which may pass from one row group to the next. */
  public ColumnChunkReader(
      RangeReader file, NestedField column, Footer.RowGroup group, ByteBuilder plain)
      throws IOException {
    this.file = file;
    this.column = ParquetSchemaUtil.convert(new Schema(column), "table").getColumns().get(0);
    this.chunk = requireNonNull(group.chunks().get(column.fieldId()));
    this.rows = group.rows();
    this.pages = Util.readOffsetIndex(chunk.offsetIndex().read(file)).getPage_locations();
    this.plain = plain;
  }

  public int[] firstRowsOfPages() {
    return pages.stream().mapToInt(location -> (int) location.getFirst_row_index()).toArray();
  }

  /** Moves to a row. Returns the decoder from which to take its value, or null if it has none. */
  public @Nullable ValuesReader seek(int row) throws IOException {
    if (page == null || row >= page.endRow()) {
      do {
        pageNumber++;
      } while (row >= endRow(pageNumber));
      page = load(pages.get(pageNumber));
    }
    for (; nextRow < row; nextRow++) {
      if (page.nextIsPresent()) {
        page.values().skip();
      }
    }
    nextRow++;
    return page.nextIsPresent() ? page.values() : null;
  }

  /** Goes through those of some rows that have a value, in a column of text. */
  public void forEachText(RoaringBitmap chosen, TextVisitor visitor) throws IOException {
    for (IntIterator next = chosen.getIntIterator(); next.hasNext(); ) {
      int row = next.next();
      ValuesReader value = seek(row);
      if (value != null) {
        ByteBuffer text = value.readBytes().toByteBuffer();
        int start = text.arrayOffset() + text.position();
        visitor.text(row, text.array(), start, start + text.remaining());
      }
    }
  }

  private int endRow(int number) {
    return number + 1 < pages.size() ? (int) pages.get(number + 1).getFirst_row_index() : rows;
  }

  /** Reads every page and both indexes, without decoding a value. */
  public void verify() throws IOException {
    chunk.columnIndex().read(file).close();
    PageChecksums.verify(chunk, file);
    for (int number = 0; number < pages.size(); number++) {
      if (usesDictionary(readValues(number).getEncoding())) {
        dictionary();
      }
    }
  }

  /** Not every file has checksums of its headers, so each is held against the footer and index. */
  private DataPageHeader readValues(int number) throws IOException {
    PageLocation location = pages.get(number);
    PageHeader page = decompress(location.getOffset(), location.getCompressed_page_size(), plain);
    DataPageHeader header = page.getData_page_header();
    if (page.getType() != PageType.DATA_PAGE
        || header == null
        || header.getNum_values() != endRow(number) - location.getFirst_row_index()
        || !isEncodingOf(number, header.getEncoding())) {
      throw damagedHeader(location.getOffset());
    }
    return header;
  }

  /** The pages that use the dictionary come first. */
  private boolean isEncodingOf(int number, org.apache.parquet.format.Encoding encoding) {
    int withDictionary = 0;
    boolean listed = false;
    for (PageEncodingStats stats : chunk.encodings()) {
      withDictionary += usesDictionary(stats.getEncoding()) ? stats.getCount() : 0;
      listed |= stats.getEncoding() == encoding;
    }
    return chunk.encodings().isEmpty()
        || (listed && usesDictionary(encoding) == (number < withDictionary));
  }

  private static boolean usesDictionary(org.apache.parquet.format.Encoding encoding) {
    return Encoding.valueOf(encoding.name()).usesDictionary();
  }

  private static IOException damagedHeader(long offset) {
    return new IOException("the header of the page at byte %d is damaged".formatted(offset));
  }

  private Page load(PageLocation location) throws IOException {
    DataPageHeader header = readValues(pageNumber);
    ByteBufferInputStream input =
        ByteBufferInputStream.wrap(ByteBuffer.wrap(plain.array(), 0, plain.length()));
    ValuesReader levels = null;
    if (column.getMaxDefinitionLevel() > 0) {
      levels = Encoding.RLE.getValuesReader(column, ValuesType.DEFINITION_LEVEL);
      levels.initFromPage(header.getNum_values(), input);
    }
    Encoding encoding = Encoding.valueOf(header.getEncoding().name());
    ValuesReader values =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary())
            : encoding.getValuesReader(column, ValuesType.VALUES);
    values.initFromPage(header.getNum_values(), input);
    nextRow = (int) location.getFirst_row_index();
    return new Page(levels, values, endRow(pageNumber));
  }

  private Dictionary dictionary() throws IOException {
    if (dictionary == null) {
      ByteBuilder entries = new ByteBuilder();
      int length = (int) (pages.get(0).getOffset() - chunk.start());
      PageHeader page = decompress(chunk.start(), length, entries);
      DictionaryPageHeader header = page.getDictionary_page_header();
      if (page.getType() != PageType.DICTIONARY_PAGE
          || header == null
          || header.getNum_values() != countEntries(entries)) {
        throw damagedHeader(chunk.start());
      }
      BytesInput bytes = BytesInput.from(entries.array(), 0, entries.length());
      dictionary =
          Encoding.PLAIN.initDictionary(
              column, new DictionaryPage(bytes, header.getNum_values(), Encoding.PLAIN));
    }
    return dictionary;
  }

  private int countEntries(ByteBuilder entries) {
    if (column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BINARY) {
      return entries.length() / Long.BYTES;
    }
    ByteBuffer bytes = Footer.littleEndian(entries.array());
    int count = 0;
    for (int at = 0; at < entries.length(); at += Integer.BYTES + bytes.getInt(at)) {
      count++;
    }
    return count;
  }

  private PageHeader decompress(long offset, int length, ByteBuilder target) throws IOException {
    byte[] stored = file.read(offset, length);
    ByteArrayInputStream input = new ByteArrayInputStream(stored);
    PageHeader header;
    try {
      header = Util.readPageHeader(input);
    } catch (IOException | RuntimeException e) {
      throw (IOException) damagedHeader(offset).initCause(e);
    }
    int size = header.getCompressed_page_size();
    if (size != input.available() || header.getUncompressed_page_size() > chunk.plainBytes()) {
      throw damagedHeader(offset);
    }
    CRC32 checksum = new CRC32();
    checksum.update(stored, length - size, size);
    if (header.isSetCrc() && header.getCrc() != (int) checksum.getValue()) {
      throw new IOException("the checksum of the page at byte %d does not match".formatted(offset));
    }
    target.clear().setLength(header.getUncompressed_page_size());
    ZstdCodec.decompress(stored, length - size, size, target.array(), target.length());
    return header;
  }
}
