package org.siglake.datafile;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.function.IOFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.AcceleratorDirectory;
import org.siglake.datafile.accelerator.ChecksummedBlocks;
import org.siglake.datafile.accelerator.GroupCounts;
import org.siglake.datafile.accelerator.StoredPaths;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.FooterChecksum;
import org.siglake.datafile.parquet.PageChecksums;
import org.siglake.datafile.parquet.PageEncoder;
import org.siglake.datafile.parquet.PageStore;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.errors.SiglakeException;

/** A data file whose footer has been read. It holds nothing open, and is thread-safe. */
public final class StoredFile {

  private final FileIO io;
  private final String location;
  private final long length;
  private final Footer footer;
  private final int rows;
  private final boolean outsized;
  private final @Nullable AcceleratorDirectory directory;
  private final Map<Key, Accelerator> accelerators = new HashMap<>();

  private record Key(String kind, int rowGroup, int fieldId) {}

  /**
   * Reads the footer. A failure's message names the file.
   *
   * @throws UnreadableFileException unless the file is sound, and only laid out by another program
   */
  public StoredFile(FileIO io, DataFile file) throws IOException {
    this.io = io;
    this.location = file.location();
    this.length = file.fileSizeInBytes();
    try (RangeReader ranges = ranges()) {
      this.footer = Footer.read(ranges);
      this.directory = AcceleratorDirectory.read(footer.properties(), ranges).orElse(null);
    } catch (SiglakeException unavailable) {
      throw unavailable;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    this.rows = footer.rowGroups().stream().mapToInt(Footer.RowGroup::rows).sum();
    this.outsized =
        footer.rowGroups().stream()
            .flatMap(group -> group.chunks().values().stream())
            .anyMatch(chunk -> chunk.nulls() < 0);
    if (rows() != file.recordCount()) {
      throw unreadable(
          new IOException("it has %d rows, not %d".formatted(rows(), file.recordCount())));
    }
    if (directory != null) {
      for (Accelerator one : directory.accelerators()) {
        if (one.kind().equals(GroupCounts.KIND)
            || StoredPaths.isKind(one.kind())
            || directory.agreesOnTokens()) {
          accelerators.put(new Key(one.kind(), one.rowGroup(), one.fieldId()), one);
        }
      }
    }
  }

  public int rows() {
    return rows;
  }

  public RoaringBitmap allRows() {
    return RoaringBitmap.bitmapOfRange(0, rows());
  }

  public boolean hasColumn(int fieldId) {
    return footer.rowGroups().get(0).chunks().containsKey(fieldId);
  }

  /** The column that can stand in for an attribute in this file. */
  public Optional<AttributeColumn> columnFor(String attribute) {
    return Stream.ofNullable(directory)
        .flatMap(known -> known.attributeColumns().stream())
        .filter(column -> column.attribute().equals(attribute))
        .findFirst();
  }

  /** What was built for searches, unless this process would build it otherwise. */
  public WriteOptions.Search search() {
    return directory != null && directory.isCurrent()
        ? directory.search()
        : WriteOptions.Search.NOTHING;
  }

  /** Reads some rows, by their positions from 0, and some columns, by their field ids. */
  public DataFileReader read(
      List<NestedField> columns, RoaringBitmap rows, BufferAllocator allocator) {
    return read(columns, rows, allocator, PageStore::ofOnePage);
  }

  /** The same, with a store from a supplier for the pages of each column. */
  public DataFileReader read(
      List<NestedField> columns,
      RoaringBitmap rows,
      BufferAllocator allocator,
      Supplier<PageStore> stores) {
    return new DataFileReader(this, columns, rows, allocator, stores);
  }

  /**
   * Reads the file through, and checks every page of every column.
   *
   * @throws UnreadableFileException if a row cannot be read
   */
  public void verifyPages() throws IOException {
    InputFile input = io.newInputFile(location);
    try (RangeReader ranges = new RangeReader(input, length).inOneStream()) {
      FooterChecksum.requireLength(input.getLength(), length);
      PageStore page = PageStore.ofOnePage();
      for (Footer.RowGroup group : footer.rowGroups()) {
        for (Map.Entry<Integer, Footer.Chunk> chunk : group.chunks().entrySet()) {
          new ColumnChunkReader(ranges, chunk.getValue().field(chunk.getKey()), group, page)
              .verify();
        }
      }
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  /** Whether {@link #verifyHeaders} has anything to go by. */
  public boolean hasPageChecksums() {
    return footer.properties().containsKey(PageChecksums.KEY);
  }

  /**
   * Checks the page headers of some columns in a local copy, which is about to go to another
   * reader. It passes over the row groups that have none of the rows from one position to before
   * another.
   */
  public void verifyHeaders(Path copy, List<Integer> fieldIds, int fromRow, int toRow)
      throws UnreadableFileException {
    try (RangeReader ranges = new RangeReader(Files.localInput(copy.toFile()), length)) {
      for (Footer.RowGroup group : footer.rowGroups()) {
        for (int fieldId : fieldIds) {
          Footer.Chunk chunk = group.chunks().get(fieldId);
          if (chunk != null && group.firstRow() < toRow && fromRow < group.endRow()) {
            PageChecksums.verify(chunk, ranges);
          }
        }
      }
    } catch (IOException | RuntimeException e) {
      throw new UnreadableFileException(location, e);
    }
  }

  /**
   * Reads every accelerator, and tells whether all are intact. Those that are not cost time only.
   */
  public boolean verifyAccelerators() throws IOException {
    if (directory == null) {
      return !footer.properties().containsKey(AcceleratorDirectory.KEY);
    }
    try (RangeReader ranges = ranges()) {
      for (Accelerator one : directory.accelerators()) {
        int[] sizes = one.sizes();
        int total = sizes.length == 1 ? sizes[0] * one.pieces() : IntStream.of(sizes).sum();
        ByteBuffer pieces = ByteBuffer.wrap(ranges.read(one.offset(), total));
        for (int number = 0; number < one.pieces(); number++) {
          byte[] piece = new byte[sizes[sizes.length == 1 ? 0 : number]];
          pieces.get(piece);
          if (!isIntact(piece)) {
            return false;
          }
        }
      }
      return true;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  private static boolean isIntact(byte[] piece) {
    try {
      ChecksummedBlocks.open(piece);
      return true;
    } catch (IOException mismatch) {
      return false;
    }
  }

  /** Only a column with such values goes without statistics. */
  public boolean hasOutsizedValues() {
    return outsized;
  }

  /** About the most memory that a reader of all columns takes. */
  public long readerBytes() {
    long largest = 0;
    for (Footer.RowGroup group : footer.rowGroups()) {
      long bytes = 0;
      for (Footer.Chunk chunk : group.chunks().values()) {
        bytes +=
            chunk.nulls() < 0
                ? 2 * chunk.plainBytes()
                : Math.min(chunk.plainBytes(), PageEncoder.PAGE_BYTES);
      }
      largest = Math.max(largest, bytes);
    }
    return largest;
  }

  public String location() {
    return location;
  }

  public Footer footer() {
    return footer;
  }

  /** Only Siglake's own files are sure to be in time order. */
  public boolean isSorted() {
    return directory != null;
  }

  public @Nullable Accelerator accelerator(String kind, Footer.RowGroup group, int fieldId) {
    return accelerators.get(new Key(kind, group.number(), fieldId));
  }

  /** About the memory that this takes. */
  public int weight() {
    int chunks = footer.rowGroups().size() * footer.rowGroups().get(0).chunks().size();
    int pieces = accelerators.values().stream().mapToInt(one -> one.sizes().length).sum();
    return 512 + 380 * chunks + 240 * accelerators.size() + Integer.BYTES * pieces;
  }

  public RangeReader ranges() {
    return new RangeReader(io.newInputFile(location, length), length);
  }

  /** A failure names the file, unless it is that of a store which is only away. */
  public <T> T withRanges(IOFunction<RangeReader, T> reading) throws IOException {
    try (RangeReader ranges = ranges()) {
      return reading.apply(ranges);
    } catch (SiglakeException unavailable) {
      throw unavailable;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  public IOException unreadable(Exception cause) {
    return cause instanceof Footer.ForeignException
        ? new IOException(
            "Cannot read the data file %s: %s.".formatted(location, cause.getMessage()), cause)
        : new UnreadableFileException(location, cause);
  }

  /** Checks the length and the footer of a local copy, which is about to go to another reader. */
  public static void verifyFooter(DataFile file, Path copy) throws UnreadableFileException {
    long length = file.fileSizeInBytes();
    try (RangeReader ranges = new RangeReader(Files.localInput(copy.toFile()), length)) {
      FooterChecksum.requireLength(java.nio.file.Files.size(copy), length);
      FooterChecksum.readFooter(ranges);
    } catch (IOException | RuntimeException e) {
      throw new UnreadableFileException(file.location(), e);
    }
  }
}
