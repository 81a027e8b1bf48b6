package org.siglake.datafile.index;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.accelerator.StoredPaths;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.errors.SiglakeException;
import org.siglake.json.PathCounter;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.tokenizer.Tokenizer;

/**
 * The paths of a column of a data file, from its accelerators or else from a scan. What it learns
 * stays in the cache, under the negated field id in place of an offset. Thread-safe.
 */
final class FilePathIndex implements PathIndex {
  // Beside the numbers of the row groups.
  private static final int WHOLE_FILE = -1;
  private static final int ABSENT = -2;

  private static final int MAX_ABSENT = 32;
  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

  private final FileIndex index;
  private final StoredFile file;
  private final FileIndexCache cache;
  private final NestedField column;

  /** The latest paths that a file with too many to list was searched for in vain. */
  private record Absent(List<String> paths) implements Cacheable {
    @Override
    public int weight() {
      return 128 + paths.stream().mapToInt(path -> 64 + path.length()).sum();
    }
  }

  FilePathIndex(FileIndex index, FileIndexCache cache, NestedField column) {
    this.index = index;
    this.file = index.file();
    this.cache = cache;
    this.column = column;
  }

  /** As {@link #known}, if that has been asked before. It needs no footer. */
  static Optional<PathCounts> kept(FileIndexCache cache, String location, NestedField column) {
    return cache
        .kept(location, -column.fieldId(), WHOLE_FILE, StoredPaths.class)
        .map(StoredPaths::counts);
  }

  @Override
  public Optional<PathCounts> known() {
    return kept(cache, file.location(), column)
        .or(() -> readWhole().map(counts -> keep(WHOLE_FILE, counts)));
  }

  private Optional<PathCounts> readWhole() {
    if (!file.hasColumn(column.fieldId())) {
      return Optional.of(PathCounts.NONE);
    }
    List<Footer.RowGroup> groups = file.footer().rowGroups();
    Optional<PathCounts> stored = stored(StoredPaths.FILE_KIND, groups.get(0), file.rows());
    if (stored.isPresent()) {
      return stored;
    }
    PathCounts sum = PathCounts.NONE;
    for (Footer.RowGroup group : groups) {
      Optional<PathCounts> part = knownOf(group);
      if (part.isEmpty()) {
        return Optional.empty();
      }
      sum = PathCounts.sum(List.of(sum, part.get()), StoredPaths.MAX_FILE_PATHS);
    }
    return Optional.of(sum);
  }

  private Optional<PathCounts> knownOf(Footer.RowGroup group) {
    if (!file.hasColumn(column.fieldId())) {
      return Optional.of(PathCounts.NONE);
    }
    return cache
        .kept(file.location(), -column.fieldId(), group.number(), StoredPaths.class)
        .map(StoredPaths::counts)
        .or(
            () ->
                stored(StoredPaths.KIND, group, group.rows())
                    .map(counts -> keep(group.number(), counts)));
  }

  @Override
  public PathCounts of(RowIndex.Group group) throws IOException {
    return of(file.footer().rowGroups().get(group.number()));
  }

  private PathCounts of(Footer.RowGroup group) throws IOException {
    Optional<PathCounts> known = knownOf(group);
    return known.isPresent()
        ? known.get()
        : keep(group.number(), scan(group, rowsOf(group), StoredPaths.newCounter()));
  }

  @Override
  public boolean has(String path, RoaringBitmap rows, Runnable checkpoint) throws IOException {
    boolean whole = rows.getCardinality() == file.rows();
    Optional<PathCounts> known = known();
    if (known.isPresent() && (!known.get().mayHave(path) || (whole && known.get().lists(path)))) {
      return known.get().lists(path);
    }
    List<String> absent =
        cache
            .kept(file.location(), -column.fieldId(), ABSENT, Absent.class)
            .map(Absent::paths)
            .orElse(List.of());
    if (absent.contains(path)) {
      return false;
    }
    for (Footer.RowGroup group : Lists.reverse(file.footer().rowGroups())) {
      checkpoint.run();
      if (has(path, group, RoaringBitmap.and(rows, rowsOf(group)))) {
        return true;
      }
    }
    if (whole) {
      List<String> latest =
          Stream.concat(Stream.of(path), absent.stream()).limit(MAX_ABSENT).toList();
      cache.keep(file.location(), -column.fieldId(), ABSENT, new Absent(latest));
    }
    return false;
  }

  private boolean has(String path, Footer.RowGroup group, RoaringBitmap rows) throws IOException {
    if (rows.isEmpty() || (knownOf(group).isEmpty() && withTokensOf(path, rows).isEmpty())) {
      return false;
    }
    PathCounts counts = of(group);
    if (!counts.mayHave(path)) {
      return false;
    }
    boolean listed = counts.lists(path) && rows.getCardinality() == group.rows();
    return listed || scan(group, withTokensOf(path, rows), PathCounter.only(path)).lists(path);
  }

  /** The blooms of the attributes hold the tokens of their keys. */
  private RoaringBitmap withTokensOf(String path, RoaringBitmap rows) {
    RoaringBitmap possible = rows;
    if (column.name().equals(DocMapping.ATTRIBUTES) && PRINTABLE.matchesAllOf(path)) {
      for (String token : Tokenizer.DEFAULT.tokens(path)) {
        possible = index.withToken(column.fieldId(), token, possible).possible();
      }
    }
    return possible;
  }

  private Optional<PathCounts> stored(String kind, Footer.RowGroup group, int rows) {
    Accelerator paths = file.accelerator(kind, group, column.fieldId());
    if (paths == null) {
      return Optional.empty();
    }
    try (RangeReader ranges = file.ranges()) {
      return Optional.of(StoredPaths.read(paths, rows, ranges).counts());
    } catch (SiglakeException unavailable) {
      throw unavailable;
    } catch (IOException | RuntimeException e) {
      index.noteDamage(e);
      return Optional.empty();
    }
  }

  private PathCounts scan(Footer.RowGroup group, RoaringBitmap rows, PathCounter counter)
      throws IOException {
    if (rows.isEmpty()) {
      return PathCounts.NONE;
    }
    return file.withRanges(
        ranges -> {
          new ColumnChunkReader(ranges, column, group)
              .forEachText(
                  group.ownOf(rows),
                  (row, json, start, end) -> StoredPaths.addRow(counter, column, json, start, end));
          return counter.counts();
        });
  }

  private PathCounts keep(int number, PathCounts counts) {
    cache.keep(file.location(), -column.fieldId(), number, new StoredPaths(counts));
    return counts;
  }

  private static RoaringBitmap rowsOf(Footer.RowGroup group) {
    return RoaringBitmap.bitmapOfRange(group.firstRow(), group.endRow());
  }
}
