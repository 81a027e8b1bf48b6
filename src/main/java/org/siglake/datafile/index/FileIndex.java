package org.siglake.datafile.index;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.function.IOFunction;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.ComputedColumns;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.NumericColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.GroupCounts;
import org.siglake.datafile.index.FileTokenIndex.RowGroupFilter;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.PageStore;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.Promotion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the accelerators of one file which of its rows can matter. Where one is absent, unknown or
 * damaged, every row of its row group is possible. Thread-safe.
 */
final class FileIndex implements RowIndex {
  private static final Logger LOG = LoggerFactory.getLogger(FileIndex.class);

  /** Whoever reads more is scanning, and would only push {@link RecentPages} out. */
  private static final int FETCHED_ROWS = 1024;

  private final StoredFile file;
  private final FileIndexCache cache;
  private final @Nullable ComputedColumns computed;
  private final TokenIndex tokens;
  private final AtomicBoolean warned;

  FileIndex(StoredFile file, FileIndexCache cache) {
    this(file, cache, null, new AtomicBoolean());
  }

  private FileIndex(
      StoredFile file,
      FileIndexCache cache,
      @Nullable ComputedColumns computed,
      AtomicBoolean warned) {
    this.file = file;
    this.cache = cache;
    this.computed = computed;
    this.warned = warned;
    this.tokens = new FileTokenIndex(file, cache, FileTokenIndex.Wanted.TOKENS, this::ask);
  }

  FileIndex with(ComputedColumns hidden) {
    return new FileIndex(file, cache, hidden, warned);
  }

  StoredFile file() {
    return file;
  }

  @Override
  public Optional<StoredFile> storedFile() {
    return Optional.of(file);
  }

  @Override
  public List<Group> rowGroups() {
    return file.footer().rowGroups().stream()
        .map(group -> new Group(group.number(), group.firstRow(), group.endRow()))
        .toList();
  }

  @Override
  public Optional<Times> times(NestedField timeColumn) {
    return file.isSorted()
        ? Optional.of(new SortedTimeIndex(file, new StoredNumericColumn(file, timeColumn, cache)))
        : Optional.empty();
  }

  @Override
  public Optional<AttributeColumn> columnFor(String attribute) {
    return file.columnFor(attribute);
  }

  @Override
  public boolean hasOnlyNumbers(String attribute, boolean whole, RoaringBitmap rows) {
    return columnFor(attribute)
        .map(AttributeColumn::type)
        .filter(type -> type == Promotion.Type.INT || (type == Promotion.Type.FLOAT && !whole))
        .isPresent();
  }

  @Override
  public PathIndex paths(NestedField column) {
    return new FilePathIndex(this, cache, column);
  }

  @Override
  public BatchReader read(
      List<NestedField> columns, RoaringBitmap rows, BufferAllocator allocator) {
    if (computed != null) {
      return computed.read(file, columns, rows, allocator);
    }
    return rows.getCardinality() <= FETCHED_ROWS
        ? file.read(columns, rows, allocator, () -> cache.pages(file))
        : file.read(columns, rows, allocator);
  }

  @Override
  public Optional<NumericColumn> numbers(NestedField column) {
    if (computed != null && HiddenColumn.SEQ.is(column)) {
      return Optional.of(computed.seqs(file.rows()));
    }
    StoredNumericColumn numbers = new StoredNumericColumn(file, column, cache);
    return numbers.isComplete() ? Optional.of(numbers) : Optional.empty();
  }

  @Override
  public Optional<Map<String, RoaringBitmap>> rowsByValue(NestedField column, Group group) {
    Footer.RowGroup stored = file.footer().rowGroups().get(group.number());
    try {
      return counts(column.fieldId(), stored).isEmpty()
          ? Optional.empty()
          : Optional.of(rowsByValue(column, stored));
    } catch (IOException e) {
      noteDamage(e);
      return Optional.empty();
    }
  }

  private Map<String, RoaringBitmap> rowsByValue(NestedField column, Footer.RowGroup group)
      throws IOException {
    long start = requireNonNull(group.chunks().get(column.fieldId())).start();
    IOFunction<RangeReader, ValueBitmaps> decoder =
        ranges -> ValueBitmaps.read(column, group, ranges);
    return cache.part(file, start, -1, ValueBitmaps.class, decoder).byValue();
  }

  @Override
  public RowMatches withTerm(int fieldId, String term, RoaringBitmap rows) {
    return tokens.withTerm(fieldId, term, rows);
  }

  @Override
  public RowMatches withToken(int fieldId, String token, RoaringBitmap rows) {
    return tokens.withToken(fieldId, token, rows);
  }

  @Override
  public TokenIndex literalTokens() {
    return new FileTokenIndex(file, cache, FileTokenIndex.Wanted.LITERAL_TOKENS, this::ask);
  }

  @Override
  public RowMatches withPhrase(int fieldId, List<String> terms, RoaringBitmap rows) {
    return tokens.withPhrase(fieldId, terms, rows);
  }

  @Override
  public RowMatches test(NestedField column, TextTest test, RoaringBitmap rows) {
    PageStore page = cache.pages(file);
    return ask(
        rows,
        (group, ranges) -> {
          if (!group.chunks().containsKey(column.fieldId())) {
            // A promoted column that the file lacks has values all the same.
            return RowMatches.atMost(group.allRows());
          }
          RowMatches found = RowMatches.atMost(new RoaringBitmap());
          new ColumnChunkReader(ranges, column, group, page)
              .forEachText(
                  group.ownOf(rows),
                  (row, text, start, end) -> found.add(row, test.of(text, start, end)));
          return found;
        });
  }

  @Override
  public RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows) {
    return tokens.withFragment(fieldId, fragment, rows);
  }

  @Override
  public RowMatches withValue(NestedField column, Set<String> values, RoaringBitmap rows) {
    return ask(
        rows,
        (group, ranges) -> {
          Map<String, Integer> counts = counts(column.fieldId(), group).orElse(null);
          if (counts == null) {
            return RowMatches.atMost(group.allRows());
          }
          int count = values.stream().mapToInt(value -> counts.getOrDefault(value, 0)).sum();
          if (count == 0 || count == group.rows()) {
            return RowMatches.exactly(RoaringBitmap.bitmapOfRange(0, count));
          }
          RoaringBitmap found = ValueBitmaps.union(rowsByValue(column, group), values);
          return RowMatches.exactly(group.ownOf(found));
        });
  }

  @Override
  public RowMatches withValueBetween(int fieldId, long min, long max, RoaringBitmap rows) {
    return ask(
        rows,
        (group, ranges) -> {
          Footer.Chunk chunk = group.chunks().get(fieldId);
          Footer.Bounds bounds = chunk == null ? null : chunk.bounds();
          return allOrNone(group, bounds == null || (bounds.min() <= max && bounds.max() >= min));
        });
  }

  @Override
  public RowMatches withAnyValue(int fieldId, RoaringBitmap rows) {
    return ask(
        rows,
        (group, ranges) -> {
          Footer.Chunk chunk = group.chunks().get(fieldId);
          return chunk != null && chunk.nulls() == 0
              ? RowMatches.exactly(group.allRows())
              : RowMatches.atMost(group.allRows());
        });
  }

  @Override
  public Optional<Map<String, Integer>> counts(int fieldId, Group group) {
    try {
      return counts(fieldId, file.footer().rowGroups().get(group.number()));
    } catch (IOException e) {
      noteDamage(e);
      return Optional.empty();
    }
  }

  private Optional<Map<String, Integer>> counts(int fieldId, Footer.RowGroup group)
      throws IOException {
    Accelerator counts = file.accelerator(GroupCounts.KIND, group, fieldId);
    if (counts == null) {
      return Optional.empty();
    }
    IOFunction<RangeReader, GroupCounts> decoder =
        ranges -> GroupCounts.read(counts, group.rows(), ranges);
    return Optional.of(cache.part(file, counts.offset(), 0, GroupCounts.class, decoder).byValue());
  }

  /** Puts a question to each row group, which answers in positions of its own. */
  private RowMatches ask(RoaringBitmap rows, RowGroupFilter question) {
    RoaringBitmap certain = new RoaringBitmap();
    RoaringBitmap possible = new RoaringBitmap();
    try (RangeReader ranges = file.ranges()) {
      for (Footer.RowGroup group : file.footer().rowGroups()) {
        if (rows.intersects(group.firstRow(), group.endRow())) {
          RowMatches found = question.ask(group, ranges);
          if (found.possible().nextValue(group.rows()) >= 0) {
            throw new IOException("An accelerator names a row that its row group does not have");
          }
          if (!found.possible().isEmpty()) {
            RoaringBitmap shifted = RoaringBitmap.addOffset(found.possible(), group.firstRow());
            possible.or(shifted);
            certain.or(
                found.isExact()
                    ? shifted
                    : RoaringBitmap.addOffset(found.certain(), group.firstRow()));
          }
        }
      }
    } catch (SiglakeException unavailable) {
      throw unavailable;
    } catch (IOException | RuntimeException e) {
      noteDamage(e);
      return RowMatches.atMost(rows);
    }
    if (rows.getLongCardinality() < file.rows()) {
      certain.and(rows);
      possible.and(rows);
    }
    return new RowMatches(certain, possible);
  }

  /** Once, or every query would say it again for each row group. */
  void noteDamage(Exception cause) {
    if (!warned.getAndSet(true)) {
      // What passes its checksum and still breaks the reader may be a fault of the reader's.
      LOG.atWarn()
          .setCause(cause instanceof IOException ? null : cause)
          .log(
              "Scanning {}, as an accelerator cannot be read: {}",
              file.location(),
              cause.getMessage());
    }
  }

  private static RowMatches allOrNone(Footer.RowGroup group, boolean possible) {
    return RowMatches.atMost(possible ? group.allRows() : new RoaringBitmap());
  }
}
