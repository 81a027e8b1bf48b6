package org.siglake.sql.plan.scan;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.index.RowIndex;
import org.siglake.freshness.IndexedRows;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.TimeRange;

/** How a scan reads one file, or one batch of the buffer, which it treats as a file. */
public record FileRead(Source source, Part part, Shape shape) {
  /**
   * Where the rows are.
   *
   * @param file null for buffered rows
   */
  public record Source(
      @Nullable DataFile file,
      int rows,
      long bytes,
      TimeRange times,
      Supplier<Optional<RowIndex>> opener) {
    /** Nothing if a file's footer cannot be read. */
    public Optional<RowIndex> index() {
      return opener.get();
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
    int rows = Math.toIntExact(file.recordCount());
    Source source =
        new Source(file, rows, file.fileSizeInBytes(), table.times(file), () -> table.index(file));
    return new FileRead(source, new Part.Whole(), new Shape(unfilled, List.of()));
  }

  static FileRead buffered(IndexedRows batch) {
    return new FileRead(
        new Source(
            null, batch.rows(), batch.bytes(), batch.times(), () -> Optional.of(batch.index())),
        new Part.Picked(batch.index(), RoaringBitmap.bitmapOfRange(0, batch.rows())),
        Shape.PLAIN);
  }

  /** Nothing for buffered rows. */
  public Optional<DataFile> file() {
    return Optional.ofNullable(source.file());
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
