package org.siglake.sql.plan;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileIndex;
import org.siglake.datafile.IndexedRows;
import org.siglake.datafile.StoredFile;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;

/**
 * How a scan reads one file.
 *
 * @param buffered the accelerators of a file that is no file, but buffered rows on the heap
 */
public record FileRead(DataFile file, Part part, Shape shape, @Nullable FileIndex buffered) {
  /** The rows that are read. */
  public sealed interface Part {
    record Whole() implements Part {}

    /** From one position to just before another. */
    record Range(int from, int to) implements Part {}

    /** Too few for the engine, which would decode whole row groups. Siglake fetches them itself. */
    record Picked(StoredFile stored, RoaringBitmap rows) implements Part {}
  }

  /**
   * What sets the file's columns apart. Files of one shape can be read as one.
   *
   * @param unfilled the promotions that are younger than the file
   * @param standIns its columns for attributes that the query asks for
   */
  public record Shape(List<Promotion> unfilled, List<AttributeColumn> standIns) {}

  static FileRead whole(DataFile file, TableView table) {
    List<Promotion> unfilled =
        table.promotions().stream()
            .filter(
                promotion ->
                    !file.columnSizes()
                        .containsKey(table.schema().findField(promotion.column()).fieldId()))
            .toList();
    return new FileRead(file, new Part.Whole(), new Shape(unfilled, List.of()), null);
  }

  static FileRead buffered(IndexedRows rows) {
    StoredFile stored = rows.index().file();
    return new FileRead(
        rows.file(),
        new Part.Picked(stored, stored.allRows()),
        new Shape(List.of(), List.of()),
        rows.index());
  }

  public FileRead with(Part chosen) {
    return new FileRead(file, chosen, shape, buffered);
  }

  public FileRead with(List<AttributeColumn> standIns) {
    return new FileRead(file, part, new Shape(shape.unfilled(), standIns), buffered);
  }

  /** Whether a row is read for lying between others that are. */
  public boolean sweeps(int row) {
    return part instanceof Part.Whole
        || (part instanceof Part.Range range && range.from() <= row && row < range.to());
  }

  public long rows() {
    if (part instanceof Part.Range range) {
      return (long) range.to() - range.from();
    }
    return part instanceof Part.Picked picked
        ? picked.rows().getLongCardinality()
        : file.recordCount();
  }

  /** The file's size, in proportion to the rows that are read. */
  public long bytes() {
    return (long) Math.ceil((double) file.fileSizeInBytes() * rows() / file.recordCount());
  }
}
