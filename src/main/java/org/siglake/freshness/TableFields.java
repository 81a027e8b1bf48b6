package org.siglake.freshness;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.PathIndex;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.TimeScan;
import org.siglake.errors.Failures;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.TimeRange;

/**
 * Tells which paths the rows of a table have in {@code attributes} and in the columns of type json.
 * A path in such a column begins with the column's name, which is a path too. Objects and arrays
 * count as values, and nulls do not.
 *
 * <p>A file whose footer cannot be read is passed over, as a query that needs its rows fails by
 * itself. Thread-safe.
 */
public final class TableFields {
  private static final int MAX_NAMES = 10_000;

  /** For a hint, a query scans no more rows of files that do not list their paths. */
  private static final int MAX_ROWS_FOR_NAMES = 100_000;

  private final TableView view;
  private final Runnable checkpoint;
  private final List<NestedField> jsonColumns;

  /**
   * Looks at a view.
   *
   * @param checkpoint runs again and again during a look-up, and ends it by throwing
   */
  public TableFields(TableView view, Runnable checkpoint) {
    this.view = view;
    this.checkpoint = checkpoint;
    this.jsonColumns =
        view.schema().columns().stream()
            .filter(column -> view.mapping().holdsJson(column.name()))
            .toList();
  }

  /** The attributes, and the columns of type json. */
  public List<NestedField> jsonColumns() {
    return jsonColumns;
  }

  /** Whether a row in a range of event times has a path. The answer is exact. */
  public boolean has(String path, TimeRange times) {
    try {
      for (NestedField column : columnsFor(path)) {
        if (has(column, path, times)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  /** Asks what is in memory first, then the buffer, and then the other files, the newest first. */
  private boolean has(NestedField column, String path, TimeRange times) throws IOException {
    List<DataFile> unsettled = new ArrayList<>();
    for (DataFile file : view.files()) {
      Optional<PathCounts> kept = view.storage().keptPaths(file, column);
      if (kept.isEmpty() || kept.get().mayHave(path)) {
        if (kept.isPresent() && kept.get().lists(path) && holds(times, view.times(file))) {
          return true;
        }
        unsettled.add(file);
      }
    }
    for (IndexedRows batch : batches(times)) {
      if (has(batch, column, path, times)) {
        return true;
      }
    }
    for (DataFile file : newestFirst(unsettled, times)) {
      Optional<IndexedRows> rows = open(file);
      if (rows.isPresent() && has(rows.get(), column, path, times)) {
        return true;
      }
    }
    return false;
  }

  private boolean has(IndexedRows rows, NestedField column, String path, TimeRange times)
      throws IOException {
    checkpoint.run();
    PathIndex paths = rows.index().paths(column);
    return paths.known().map(known -> known.mayHave(path)).orElse(true)
        && paths.has(path, within(rows, times), checkpoint);
  }

  /**
   * Paths to suggest in place of a mistyped one. It may lack rare ones, and have some of rows just
   * outside the range.
   */
  public Set<String> names(TimeRange times) {
    Set<String> names = new TreeSet<>();
    long scanned = 0;
    try {
      for (IndexedRows rows : parts(times)) {
        for (NestedField column : jsonColumns) {
          PathIndex paths = rows.index().paths(column);
          PathCounts counts = paths.known().orElse(null);
          if (counts == null && scanned < MAX_ROWS_FOR_NAMES) {
            RowIndex.Group newest = Lists.reverse(rows.index().rowGroups()).get(0);
            counts = paths.of(newest);
            scanned += newest.endRow() - newest.firstRow();
          }
          names.addAll(requireNonNullElse(counts, PathCounts.NONE).byPath().keySet());
        }
        if (names.size() >= MAX_NAMES) {
          break;
        }
      }
      return names;
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  /** False only if no row of a file or a batch has the path. It scans no file. */
  public boolean mayHave(String path, RowIndex rows) {
    return mayHold(path, rows, counts -> counts.mayHave(path));
  }

  /** False only if none of its rows has an array at the path or above it. It scans no file. */
  public boolean mayHaveArray(String path, RowIndex rows) {
    return mayHold(path, rows, counts -> counts.mayHaveArray(path));
  }

  /**
   * Whether some file or batch that reaches into a range of event times has paths that pass a test,
   * or paths that are not known. It scans no file.
   *
   * @param path the one that the test is about
   */
  public boolean mayHold(String path, TimeRange times, Predicate<PathCounts> test) {
    for (DataFile file : newestFirst(view.files(), times)) {
      if (open(file).map(rows -> mayHold(path, rows.index(), test)).orElse(true)) {
        return true;
      }
    }
    return Iterables.any(batches(times), batch -> mayHold(path, batch.index(), test));
  }

  private boolean mayHold(String path, RowIndex rows, Predicate<PathCounts> test) {
    return columnsFor(path).stream()
        .anyMatch(column -> rows.paths(column).known().map(test::test).orElse(true));
  }

  /** The positions of those rows of a file or a batch that lie in a range of event times. */
  public RoaringBitmap within(IndexedRows rows, TimeRange times) throws IOException {
    if (holds(times, rows.times())) {
      return RoaringBitmap.bitmapOfRange(0, rows.rows());
    }
    NestedField column = view.schema().findField(view.mapping().timestampField());
    Optional<RowIndex.Times> sorted = rows.index().times(column);
    if (sorted.isEmpty()) {
      return TimeScan.within(rows.index().storedFile().orElseThrow(), column, times);
    }
    int first = sorted.get().rowsBefore(times.minMicros());
    int end =
        times.maxMicros() == Long.MAX_VALUE
            ? rows.rows()
            : sorted.get().rowsBefore(times.maxMicros() + 1);
    return RoaringBitmap.bitmapOfRange(first, Math.max(first, end));
  }

  private Iterable<IndexedRows> parts(TimeRange times) {
    List<Optional<IndexedRows>> files =
        Lists.transform(newestFirst(view.files(), times), this::open);
    return Iterables.concat(
        batches(times), () -> files.stream().flatMap(Optional::stream).iterator());
  }

  /** The batches of the buffer that reach into a range of event times. */
  public Iterable<IndexedRows> batches(TimeRange times) {
    return Iterables.filter(
        view.buffer(times).eachBatch(),
        batch -> {
          checkpoint.run();
          return batch.times().overlaps(times);
        });
  }

  /** A file as a batch is given. It fails, with the reason, if the footer cannot be read. */
  public IndexedRows require(DataFile file) throws IOException {
    Optional<IndexedRows> rows = open(file);
    if (rows.isEmpty()) {
      view.storage().open(file);
    }
    return rows.or(() -> open(file))
        .orElseThrow(() -> new IOException("Cannot read the data file " + file.location()));
  }

  private Optional<IndexedRows> open(DataFile file) {
    checkpoint.run();
    return view.index(file)
        .map(
            index ->
                new IndexedRows(
                    (int) file.recordCount(), file.fileSizeInBytes(), view.times(file), index));
  }

  private List<DataFile> newestFirst(List<DataFile> files, TimeRange times) {
    return files.stream()
        .filter(file -> view.times(file).overlaps(times))
        .sorted(
            Comparator.comparingLong((DataFile file) -> view.times(file).maxMicros()).reversed())
        .toList();
  }

  private List<NestedField> columnsFor(String path) {
    return jsonColumns.stream()
        .filter(
            column ->
                column.name().equals(DocMapping.ATTRIBUTES)
                    || (path + ".").startsWith(column.name() + "."))
        .toList();
  }

  private static boolean holds(TimeRange outer, TimeRange inner) {
    return outer.intersect(inner).equals(inner);
  }
}
