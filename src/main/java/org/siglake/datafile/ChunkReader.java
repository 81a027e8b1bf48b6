package org.siglake.datafile;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.siglake.platform.ByteBuilder;

/**
 * Reads chosen rows of one column of one row group, in rising order. Unlike Parquet's own reader,
 * it holds one page at a time, and fetches only the pages that those rows lie in. Not thread-safe.
 */
final class ChunkReader {
  private final FileRanges file;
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

  /** Pages are decompressed into the builder, which may pass from one row group to the next. */
  ChunkReader(FileRanges file, ColumnDescriptor column, Footer.RowGroup group, ByteBuilder plain)
      throws IOException {
    this.file = file;
    this.column = column;
    this.chunk = requireNonNull(group.chunks().get(column.getPrimitiveType().getId().intValue()));
    this.rows = group.rows();
    this.pages = Util.readOffsetIndex(chunk.offsetIndex().read(file)).getPage_locations();
    this.plain = plain;
  }

  int[] firstRowsOfPages() {
    return pages.stream().mapToInt(location -> (int) location.getFirst_row_index()).toArray();
  }

  /** Moves to a row. Returns the decoder from which to take its value, or null if it has none. */
  @Nullable ValuesReader seek(int row) throws IOException {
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

  private int endRow(int number) {
    return number + 1 < pages.size() ? (int) pages.get(number + 1).getFirst_row_index() : rows;
  }

  private Page load(PageLocation location) throws IOException {
    DataPageHeader header =
        decompress(location.getOffset(), location.getCompressed_page_size(), plain)
            .getData_page_header();
    if (header == null) {
      throw new IOException("Another program has written it");
    }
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
      int count =
          decompress(chunk.start(), length, entries).getDictionary_page_header().getNum_values();
      BytesInput bytes = BytesInput.from(entries.array(), 0, entries.length());
      dictionary =
          Encoding.PLAIN.initDictionary(column, new DictionaryPage(bytes, count, Encoding.PLAIN));
    }
    return dictionary;
  }

  private PageHeader decompress(long offset, int length, ByteBuilder target) throws IOException {
    byte[] stored = file.read(offset, length);
    PageHeader header = Util.readPageHeader(new ByteArrayInputStream(stored));
    int size = header.getCompressed_page_size();
    CRC32 checksum = new CRC32();
    checksum.update(stored, length - size, size);
    if (header.isSetCrc() && header.getCrc() != (int) checksum.getValue()) {
      throw new IOException("The checksum of the page at byte %d does not match".formatted(offset));
    }
    target.clear().setLength(header.getUncompressed_page_size());
    ZstdPages.decompress(stored, length - size, size, target.array(), target.length());
    return header;
  }
}
