package org.siglake.datafile.parquet;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.parquet.PageStore.Page;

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
  private final PageStore store;

  private PageReader.@Nullable Dictionary dictionary;
  private @Nullable PageReader page;
  private int pageEnd;
  private int pageNumber = -1;
  private int nextRow;

  /** Is shown a row's value, whose bytes last until the next. */
  public interface TextVisitor {
    void text(int row, byte[] bytes, int start, int end);
  }

  public ColumnChunkReader(RangeReader file, NestedField column, Footer.RowGroup group)
      throws IOException {
    this(file, column, group, PageStore.ofOnePage());
  }

  /** The store may pass from one row group to the next. */
  public ColumnChunkReader(
      RangeReader file, NestedField column, Footer.RowGroup group, PageStore store)
      throws IOException {
    this.file = file;
    this.column = ParquetSchemaUtil.convert(new Schema(column), "table").getColumns().get(0);
    this.chunk = requireNonNull(group.chunks().get(column.fieldId()));
    this.rows = group.rows();
    this.pages = Util.readOffsetIndex(chunk.offsetIndex().read(file)).getPage_locations();
    this.store = store;
  }

  public int[] firstRowsOfPages() {
    return pages.stream().mapToInt(location -> (int) location.getFirst_row_index()).toArray();
  }

  /** Moves to a row, and tells whether it has a value, which the methods below then give. */
  public boolean seek(int row) throws IOException {
    if (row >= pageEnd) {
      do {
        pageEnd = endRow(++pageNumber);
      } while (row >= pageEnd);
      page = load(pages.get(pageNumber));
    }
    for (; nextRow < row; nextRow++) {
      page().skip();
    }
    nextRow++;
    return page().next();
  }

  /** A text lies between two offsets in these, until the next row. */
  public byte[] bytes() {
    return page().bytes();
  }

  public int start() {
    return page().start();
  }

  public int end() {
    return page().end();
  }

  /** A long, the bits of a double, or 1 for true. */
  public long number() {
    return page().number();
  }

  /** The value's number in the chunk's dictionary. It is negative if the page does not use that. */
  public int entry() {
    return page().entry();
  }

  /** The number at a row that must have one. */
  public long numberAt(int row) throws IOException {
    if (!seek(row)) {
      throw new IOException("row %d of a row group lacks a value".formatted(row));
    }
    return number();
  }

  private PageReader page() {
    return requireNonNull(page);
  }

  /** Goes through those of some rows that have a value, in a column of text. */
  public void forEachText(RoaringBitmap chosen, TextVisitor visitor) throws IOException {
    for (IntIterator next = chosen.getIntIterator(); next.hasNext(); ) {
      int row = next.next();
      if (seek(row)) {
        visitor.text(row, bytes(), start(), end());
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
      if (usesDictionary(readValues(number).header().getData_page_header().getEncoding())) {
        dictionary();
      }
    }
  }

  /** Not every file has checksums of its headers, so each is held against the footer and index. */
  private Page readValues(int number) throws IOException {
    PageLocation location = pages.get(number);
    long offset = location.getOffset();
    Page page =
        store.page(offset, plain -> decompress(offset, location.getCompressed_page_size(), plain));
    DataPageHeader header = page.header().getData_page_header();
    if (page.header().getType() != PageType.DATA_PAGE
        || header == null
        || header.getNum_values() != endRow(number) - location.getFirst_row_index()
        || !isEncodingOf(number, header.getEncoding())) {
      throw damagedHeader(offset);
    }
    return page;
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

  private PageReader load(PageLocation location) throws IOException {
    Page values = readValues(pageNumber);
    DataPageHeader header = values.header().getData_page_header();
    Encoding encoding = Encoding.valueOf(header.getEncoding().name());
    nextRow = (int) location.getFirst_row_index();
    return new PageReader(
        column,
        values.plain(),
        encoding,
        header.getNum_values(),
        encoding.usesDictionary() ? dictionary() : null);
  }

  private PageReader.Dictionary dictionary() throws IOException {
    if (dictionary == null) {
      ByteBuilder entries = new ByteBuilder();
      int length = (int) (pages.get(0).getOffset() - chunk.start());
      PageHeader page = decompress(chunk.start(), length, entries).header();
      DictionaryPageHeader header = page.getDictionary_page_header();
      if (page.getType() != PageType.DICTIONARY_PAGE || header == null) {
        throw damagedHeader(chunk.start());
      }
      dictionary =
          PageReader.Dictionary.of(entries, column.getPrimitiveType().getPrimitiveTypeName());
      if (header.getNum_values() != dictionary.size()) {
        throw damagedHeader(chunk.start());
      }
    }
    return dictionary;
  }

  private Page decompress(long offset, int length, ByteBuilder target) throws IOException {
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
    return new Page(header, target);
  }
}
