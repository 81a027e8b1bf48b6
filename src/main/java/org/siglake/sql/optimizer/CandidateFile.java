package org.siglake.sql.optimizer;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.NumericColumn;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.FileRead;
import org.springframework.util.unit.DataSize;

/**
 * A file that a scan may have to read, and what is known of its rows so far. Not thread-safe.
 *
 * <p>Its footer is read only for a question that the manifest cannot answer.
 */
final class CandidateFile {
  /** To hand so many rows over costs no more than it takes the engine to open a row group. */
  static final int FEW_ROWS = 8192;

  /** A larger one has an outsized row, which only the engine holds to the limits of an answer. */
  private static final long LARGEST_BATCH_BYTES = DataSize.ofMegabytes(3).toBytes();

  private final TableView table;
  private final FileRead read;
  private final TimeRange bounds;
  private RowMatches matches;

  CandidateFile(TableView table, FileRead read) {
    this.table = table;
    this.read = read;
    this.bounds = read.source().times();
    this.matches = RowMatches.exactly(RoaringBitmap.bitmapOfRange(0, rows()));
  }

  TableView table() {
    return table;
  }

  boolean isBuffered() {
    return read.file().isEmpty();
  }

  TimeRange bounds() {
    return bounds;
  }

  RowMatches matches() {
    return matches;
  }

  Optional<RowIndex> index() {
    return read.source().index();
  }

  void narrow(Condition condition) {
    matches = matches.narrowedTo(condition.test(this, matches.possible()));
  }

  /** A column that has the subject's values in this file, spelt as the query sees them. */
  Optional<NestedField> columnOf(FieldReference subject) {
    if (subject instanceof FieldReference.Column column) {
      NestedField field = table.schema().caseInsensitiveFindField(column.name());
      return Optional.ofNullable(field)
          .or(() -> HiddenColumn.named(column.name()).map(HiddenColumn::field));
    }
    return standIn(((FieldReference.Attribute) subject).name())
        .filter(AttributeColumn::keepsSpelling)
        .map(AttributeColumn::field);
  }

  /** Leaves out rows that cannot matter to the query, though they may meet its filter. */
  void drop(RoaringBitmap rows) {
    matches =
        new RowMatches(
            RoaringBitmap.andNot(matches.certain(), rows),
            RoaringBitmap.andNot(matches.possible(), rows));
  }

  Optional<NumericColumn> numbers(NestedField column) {
    return index().flatMap(index -> index.numbers(column));
  }

  /** The greatest or the least value of a column of longs, if the manifest shows it and no null. */
  OptionalLong extreme(NestedField column, boolean greatest) {
    int id = column.fieldId();
    return read
        .file()
        .filter(file -> file.nullValueCounts() != null)
        .filter(file -> file.nullValueCounts().getOrDefault(id, 1L) == 0)
        .map(file -> greatest ? file.upperBounds() : file.lowerBounds())
        .map(bounds -> bounds.get(id))
        .stream()
        .mapToLong(bound -> Conversions.<Long>fromByteBuffer(column.type(), bound))
        .findFirst();
  }

  Optional<AttributeColumn> standIn(String attribute) {
    return index().flatMap(index -> index.columnFor(attribute));
  }

  /** Whether the attribute is known to be a number, or absent, in each row that may match. */
  boolean hasOnlyNumbers(String attribute, boolean whole) {
    RoaringBitmap rows = matches.possible();
    return rows.isEmpty()
        || index().filter(index -> index.hasOnlyNumbers(attribute, whole, rows)).isPresent();
  }

  /** How many rows are earlier than a time. */
  int rowsBefore(long micros) throws IOException {
    if (micros <= bounds.minMicros() || micros > bounds.maxMicros()) {
      return micros <= bounds.minMicros() ? 0 : rows();
    }
    return times(table.table().timeColumn()).rowsBefore(micros);
  }

  long timeOf(int row) throws IOException {
    return times(table.table().timeColumn()).timeOf(row);
  }

  /**
   * The best way to read some rows, which may read others too.
   *
   * @param sparseOneIn rows are picked if the engine would read more than so many for each
   */
  Optional<FileRead> read(RoaringBitmap wanted, int sparseOneIn) {
    long count = wanted.getLongCardinality();
    if (count == 0 || count == rows()) {
      return count == 0 ? Optional.empty() : Optional.of(read);
    }
    int from = wanted.first();
    int to = wanted.last() + 1;
    Optional<RowIndex> index = index();
    boolean sparse = count <= FEW_ROWS || count * sparseOneIn < to - from;
    if (index.isPresent() && (sparse || read.file().isEmpty())) {
      return Optional.of(read.with(new FileRead.Part.Picked(index.get(), wanted)));
    }
    return Optional.of(to - from == rows() ? read : read.with(new FileRead.Part.Range(from, to)));
  }

  /**
   * Whether Siglake can hand some rows over as they are stored, with no cause to prefer the engine.
   */
  boolean isCheapToFetch(RoaringBitmap wanted) {
    RowIndex index = index().orElse(null);
    if (index == null || !read.shape().unfilled().isEmpty()) {
      return false;
    }
    if (index.storedFile().isEmpty()) {
      return read.source().bytes() <= LARGEST_BATCH_BYTES;
    }
    // From a remote warehouse it would ask for each page, and the engine for the file.
    boolean picked =
        read(wanted, Integer.MAX_VALUE)
            .filter(it -> it.part() instanceof FileRead.Part.Picked)
            .isPresent();
    return (picked || !table.storage().isRemote()) && !index.storedFile().get().hasOutsizedValues();
  }

  int rows() {
    return read.source().rows();
  }

  /** The times of {@code timestamp_ns}, which the table must have. */
  RowIndex.Times nanoseconds() throws IOException {
    return times(table.schema().findField(DocMapping.TIMESTAMP_NS));
  }

  private RowIndex.Times times(NestedField column) throws IOException {
    return index()
        .flatMap(index -> index.times(column))
        .orElseThrow(() -> new IOException("The file's order is not known"));
  }
}
