package org.siglake.datafile.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.NumericColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.index.HeapBatch.Use;
import org.siglake.datafile.write.AttributeCopies;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.Promotion;
import org.siglake.model.Sorted;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/**
 * Answers for a {@link HeapBatch} what accelerators answer for a file, by looking through its
 * columns. Any attribute has a column of text here. One instance serves one query. Thread-safe.
 */
public final class HeapIndex implements RowIndex {
  private static final int LONGEST_WHOLE = 18;
  private static final int LONGEST_DECIMAL = 32;

  /** For more values than this, bitmaps are quicker than comparing each row. */
  private static final int FEW_WANTED = 8;

  private final DocMapping mapping;
  private final Supplier<HeapBatch> batch;
  private final Consumer<Use> onUse;
  private final Map<Integer, String> standIns = new ConcurrentHashMap<>();

  /**
   * Makes an index.
   *
   * @param batch gives the same rows each time, so that a query need not hold them all at once
   * @param onUse hears of the work that other batches could do ahead of time
   */
  public HeapIndex(DocMapping mapping, Supplier<HeapBatch> batch, Consumer<Use> onUse) {
    this.mapping = mapping;
    this.batch = batch;
    this.onUse = onUse;
  }

  @Override
  public Optional<StoredFile> storedFile() {
    return Optional.empty();
  }

  @Override
  public List<Group> rowGroups() {
    return List.of(new Group(0, 0, batch.get().rows()));
  }

  @Override
  public Optional<Times> times(NestedField timeColumn) {
    return Optional.ofNullable(batch.get().column(timeColumn.fieldId())).map(SortedValues::new);
  }

  @Override
  public Optional<AttributeColumn> columnFor(String attribute) {
    int id = AttributeCopies.privateId(attribute);
    return standIns.computeIfAbsent(id, unused -> attribute).equals(attribute)
        ? Optional.of(new AttributeColumn(attribute, id, Promotion.Type.STRING))
        : Optional.empty();
  }

  @Override
  public boolean hasOnlyNumbers(String attribute, boolean whole, RoaringBitmap rows) {
    Optional<ColumnValues> texts =
        columnFor(attribute)
            .flatMap(column -> columns(batch.get(), List.of(column.fieldId()), rows).get(0));
    if (texts.isEmpty()) {
      return false;
    }
    for (int row : rows.toArray()) {
      if (!texts.get().isNull(row) && !isPlainNumber(texts.get(), row, whole)) {
        return false;
      }
    }
    return true;
  }

  /** A few digits, which any engine reads alike, with perhaps a sign and a point among them. */
  private static boolean isPlainNumber(ColumnValues texts, int row, boolean whole) {
    byte[] text = texts.bytes();
    int end = texts.end(row);
    int start = texts.start(row);
    start += start < end && text[start] == '-' ? 1 : 0;
    boolean mayHavePoint = !whole;
    for (int at = start; at < end; at++) {
      if (text[at] == '.' && mayHavePoint && start < at && at < end - 1) {
        mayHavePoint = false;
      } else if (text[at] < '0' || text[at] > '9') {
        return false;
      }
    }
    return start < end && end - start <= (whole ? LONGEST_WHOLE : LONGEST_DECIMAL);
  }

  @Override
  public RowMatches withTerm(int fieldId, String term, RoaringBitmap rows) {
    ColumnValues texts = batch.get().column(fieldId);
    if (texts == null || mapping.tokenizer(texts.column().name()) != Tokenizer.DEFAULT) {
      return RowMatches.atMost(rows);
    }
    byte[] wanted = term.getBytes(UTF_8);
    RoaringBitmap found = new RoaringBitmap();
    TokenScanner scanner = new TokenScanner();
    for (int row : TokenPrefilter.sift(rows, wanted, texts).toArray()) {
      scanner.scan(
          texts.bytes(),
          texts.start(row),
          texts.end(row),
          (token, length) -> {
            if (length == wanted.length && Arrays.equals(token, 0, length, wanted, 0, length)) {
              found.add(row);
            }
          });
    }
    return RowMatches.exactly(found);
  }

  @Override
  public TokenIndex literalTokens() {
    return (fieldId, token, rows) -> withFragment(fieldId, token, rows);
  }

  @Override
  public RowMatches test(NestedField column, TextTest test, RoaringBitmap rows) {
    return columns(batch.get(), List.of(column.fieldId()), rows)
        .get(0)
        .map(texts -> test(texts, test, rows))
        .orElseGet(() -> RowMatches.atMost(rows));
  }

  private static RowMatches test(ColumnValues texts, TextTest test, RoaringBitmap rows) {
    RowMatches found = RowMatches.atMost(new RoaringBitmap());
    for (int row : texts.present(rows).toArray()) {
      found.add(row, test.of(texts.bytes(), texts.start(row), texts.end(row)));
    }
    return found;
  }

  @Override
  public RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows) {
    ColumnValues texts = batch.get().column(fieldId);
    return RowMatches.atMost(
        texts == null ? rows : TokenPrefilter.sift(rows, fragment.getBytes(UTF_8), texts));
  }

  @Override
  public RowMatches withValue(NestedField column, Set<String> values, RoaringBitmap rows) {
    HeapBatch source = batch.get();
    ColumnValues all = wholeColumn(source, column.fieldId()).orElse(null);
    if (all == null) {
      return RowMatches.atMost(rows);
    }
    if (source
        .counts(all)
        .filter(counts -> values.stream().noneMatch(counts::containsKey))
        .isPresent()) {
      return RowMatches.exactly(new RoaringBitmap());
    }
    if (!all.holdsBytes() || values.size() > FEW_WANTED) {
      Optional<Map<String, RoaringBitmap>> byValue = source.rowsByValue(all);
      if (byValue.isPresent()) {
        return RowMatches.exactly(
            RoaringBitmap.and(ValueBitmaps.union(byValue.get(), values), rows));
      }
    }
    byte[][] wanted = values.stream().map(value -> value.getBytes(UTF_8)).toArray(byte[][]::new);
    return test(
        all,
        (text, start, end) -> {
          for (byte[] value : wanted) {
            if (Arrays.equals(text, start, end, value, 0, value.length)) {
              return Verdict.TRUE;
            }
          }
          return Verdict.FALSE;
        },
        rows);
  }

  @Override
  public RowMatches withValueBetween(int fieldId, long min, long max, RoaringBitmap rows) {
    return RowMatches.atMost(rows);
  }

  @Override
  public RowMatches withAnyValue(int fieldId, RoaringBitmap rows) {
    ColumnValues values = batch.get().column(fieldId);
    return values == null ? RowMatches.atMost(rows) : RowMatches.exactly(values.present(rows));
  }

  @Override
  public Optional<Map<String, Integer>> counts(int fieldId, Group group) {

    HeapBatch rows = batch.get();
    return wholeColumn(rows, fieldId).flatMap(rows::counts);
  }

  @Override
  public Optional<NumericColumn> numbers(NestedField column) {
    return Optional.ofNullable(batch.get().column(column.fieldId()))
        .filter(values -> values.nullCount(0, values.size()) == 0)
        .map(values -> visitor -> visit(values, visitor));
  }

  private static void visit(ColumnValues values, NumericColumn.Visitor visitor) {
    LongSummaryStatistics bounds =
        IntStream.range(0, values.size()).mapToLong(values::number).summaryStatistics();
    if (visitor.enters(0, values.size(), bounds.getMin(), bounds.getMax())) {
      for (int step = 0; step < values.size(); step++) {
        int row = visitor.nth(step, values.size());
        visitor.value(row, values.number(row));
      }
    }
  }

  @Override
  public Optional<Map<String, RoaringBitmap>> rowsByValue(NestedField column, Group group) {
    HeapBatch rows = batch.get();
    return wholeColumn(rows, column.fieldId()).flatMap(rows::rowsByValue);
  }

  private Optional<ColumnValues> wholeColumn(HeapBatch rows, int fieldId) {
    onUse.accept(new Use(fieldId, standIns.get(fieldId), true));
    return columns(rows, List.of(fieldId), RoaringBitmap.bitmapOfRange(0, rows.rows())).get(0);
  }

  @Override
  public PathIndex paths(NestedField column) {
    return new HeapPathIndex(batch.get(), column);
  }

  @Override
  public BatchReader read(
      List<NestedField> columns, RoaringBitmap rows, BufferAllocator allocator) {
    Iterator<RoaringBitmap> once =
        (rows.isEmpty() ? List.<RoaringBitmap>of() : List.of(rows)).iterator();
    return () -> once.hasNext() ? copy(columns, once.next(), allocator) : null;
  }

  private VectorSchemaRoot copy(
      List<NestedField> columns, RoaringBitmap rows, BufferAllocator allocator) {
    List<Optional<ColumnValues>> sources =
        columns(batch.get(), columns.stream().map(NestedField::fieldId).toList(), rows);
    return ColumnValues.toArrow(columns, sources, rows, allocator);
  }

  private List<Optional<ColumnValues>> columns(
      HeapBatch source, List<Integer> fieldIds, RoaringBitmap rows) {
    List<String> names =
        fieldIds.stream().filter(standIns::containsKey).map(standIns::get).toList();
    if (rows.getCardinality() == source.rows()) {
      names.forEach(name -> onUse.accept(new Use(AttributeCopies.privateId(name), name, false)));
    }
    Map<String, ColumnValues> attributes = source.attributes(names, rows);
    return fieldIds.stream()
        .map(
            id ->
                Optional.ofNullable(
                    standIns.containsKey(id)
                        ? attributes.get(standIns.get(id))
                        : source.column(id)))
        .toList();
  }

  private record SortedValues(ColumnValues values) implements Times {
    @Override
    public int rowsBefore(long time) {
      return Sorted.countBelow(values::number, values.size(), time);
    }

    @Override
    public long timeOf(int row) {
      return values.number(row);
    }
  }
}
