package org.siglake.sql.plan.scan;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.index.RowIndex;
import org.siglake.freshness.IndexedRows;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.TimeRange;

/** How a scan reads one file, or one batch of the buffer, which it treats as a file. */
public record FileRead(Source source, Part part, Shape shape) {
  /** Where the rows are. */
  public sealed interface Source {
    int rows();

    long bytes();

    TimeRange times();

    /** Nothing if a file's footer cannot be read. */
    Optional<RowIndex> index();
  }

  private record Stored(DataFile file, TableView table) implements Source {
    @Override
    public int rows() {
      return Math.toIntExact(file.recordCount());
    }

    @Override
    public long bytes() {
      return file.fileSizeInBytes();
    }

    @Override
    public TimeRange times() {
      return table.times(file);
    }

    @Override
    public Optional<RowIndex> index() {
      return table.index(file);
    }
  }

  private record Buffered(IndexedRows batch) implements Source {
    @Override
    public int rows() {
      return batch.rows();
    }

    @Override
    public long bytes() {
      return batch.bytes();
    }

    @Override
    public TimeRange times() {
      return batch.times();
    }

    @Override
    public Optional<RowIndex> index() {
      return Optional.of(batch.index());
    }
  }

  /** The rows that are read. */
  public sealed interface Part {
    record Whole() implements Part {}

    /** From one position to just before another. */
    record Range(int from, int to) implements Part {}

    /**
     * Buffered, or too few for the engine, which would decode whole row groups. Siglake fetches
     * them itself.
     */
    record Picked(RowIndex index, RoaringBitmap rows) implements Part {}
  }

  /**
   * What sets the file's columns apart. Files of one shape can be read as one.
   *
   * @param unfilled the promotions that are younger than the file
   * @param standIns its columns for attributes that the query asks for
   */
  public record Shape(List<Promotion> unfilled, List<AttributeColumn> standIns) {
    public static final Shape PLAIN = new Shape(List.of(), List.of());
  }

  static FileRead whole(DataFile file, TableView table) {
    List<Promotion> unfilled =
        table.promotions().stream()
            .filter(
                promotion ->
                    !file.columnSizes()
                        .containsKey(table.schema().findField(promotion.column()).fieldId()))
            .toList();
    return new FileRead(new Stored(file, table), new Part.Whole(), new Shape(unfilled, List.of()));
  }

  static FileRead buffered(IndexedRows batch) {
    return new FileRead(
        new Buffered(batch),
        new Part.Picked(batch.index(), RoaringBitmap.bitmapOfRange(0, batch.rows())),
        Shape.PLAIN);
  }

  /** Nothing for buffered rows. */
  public Optional<DataFile> file() {
    return source instanceof Stored stored ? Optional.of(stored.file()) : Optional.empty();
  }

  public FileRead with(Part chosen) {
    return new FileRead(source, chosen, shape);
  }

  public FileRead with(List<AttributeColumn> standIns) {
    return new FileRead(source, part, new Shape(shape.unfilled(), standIns));
  }

  /** Whether a row is read for lying between others that are. */
  public boolean sweeps(int row) {
    return part instanceof Part.Whole
        || (part instanceof Part.Range range && range.from() <= row && row < range.to());
  }

  public RoaringBitmap positions() {
    if (part instanceof Part.Range range) {
      return RoaringBitmap.bitmapOfRange(range.from(), range.to());
    }
    return part instanceof Part.Picked picked
        ? picked.rows()
        : RoaringBitmap.bitmapOfRange(0, source.rows());
  }

  public long rows() {
    if (part instanceof Part.Range range) {
      return (long) range.to() - range.from();
    }
    return part instanceof Part.Picked picked ? picked.rows().getLongCardinality() : source.rows();
  }

  /** The file's size, in proportion to the rows that are read. */
  public long bytes() {
    return (long) Math.ceil((double) source.bytes() * rows() / source.rows());
  }
}
