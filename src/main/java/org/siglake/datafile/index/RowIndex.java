package org.siglake.datafile.index;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.NumericColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.tokenizer.TokenScanner;

/**
 * Tells which rows of a data file, or of a batch that is not yet in one, can matter to a query.
 * Rows are known by their positions, from 0. Each question is about some rows, and its answer lies
 * within those. Thread-safe.
 */
public interface RowIndex extends TokenIndex {
  /** The rows from one position to just before another. */
  record Group(int number, int firstRow, int endRow) {}

  /** Turns times, in the unit of their column, into positions and back. */
  interface Times {
    /** How many rows are earlier than a time. */
    int rowsBefore(long micros) throws IOException;

    long timeOf(int row) throws IOException;
  }

  /** Nothing for a batch. */
  Optional<StoredFile> storedFile();

  List<Group> rowGroups();

  /** Nothing unless the rows are sure to be sorted by this column. */
  Optional<Times> times(NestedField timeColumn);

  /** The column that can stand in for an attribute. */
  Optional<AttributeColumn> columnFor(String attribute);

  /** Whether an attribute is known to be a number, or a whole one, in those rows that have it. */
  boolean hasOnlyNumbers(String attribute, boolean whole, RoaringBitmap rows);

  /** Answers for {@linkplain TokenScanner#literalTokens literal tokens} in place of tokens. */
  TokenIndex literalTokens();

  /** Settles what a test can of some rows, by reading the text of each, so it is for few rows. */
  RowMatches test(NestedField column, TextTest test, RoaringBitmap rows);

  /** What a text between two offsets shows of its row. A null text is never true. */
  interface TextTest {
    Verdict of(byte[] text, int start, int end);
  }

  enum Verdict {
    TRUE,
    FALSE,
    OPEN
  }

  /** The rows that may have one of some values, given as text. It is exact if they are counted. */
  RowMatches withValue(NestedField column, Set<String> values, RoaringBitmap rows);

  /** The rows whose value in a column of longs may lie between two, which are included. */
  RowMatches withValueBetween(int fieldId, long min, long max, RoaringBitmap rows);

  RowMatches withAnyValue(int fieldId, RoaringBitmap rows);

  /** How many rows have each value, as text. The other rows are null. */
  Optional<Map<String, Integer>> counts(int fieldId, Group group);

  /** False only if the {@link #counts} of a column show that none of its values passes a test. */
  default boolean mayHaveValue(int fieldId, Predicate<String> test) {
    return rowGroups().stream()
        .map(group -> counts(fieldId, group))
        .anyMatch(counts -> counts.isEmpty() || counts.get().keySet().stream().anyMatch(test));
  }

  /** Nothing unless the column has a long or a time in every row. */
  Optional<NumericColumn> numbers(NestedField column);

  /** The rows of a group that have each value that {@link #counts} lists. Nobody changes them. */
  Optional<Map<String, RoaringBitmap>> rowsByValue(NestedField column, Group group);

  /** The paths in a column of JSON. */
  PathIndex paths(NestedField column);

  /** Reads some rows, and some columns by their field ids. One that is absent is null. */
  BatchReader read(List<NestedField> columns, RoaringBitmap rows, BufferAllocator allocator);
}
