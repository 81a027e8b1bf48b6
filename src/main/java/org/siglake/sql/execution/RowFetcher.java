package org.siglake.sql.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.commons.io.function.IOSupplier;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.BatchReader;
import org.siglake.errors.Failures;
import org.siglake.model.Instants;
import org.siglake.model.TimeText;
import org.siglake.platform.Parallel;
import org.siglake.sql.optimizer.ChosenRows;
import org.springframework.util.unit.DataSize;

/**
 * Hands over {@link ChosenRows} straight from their files and batches. The engine would take longer
 * to plan a small answer than this does to give it. Not thread-safe.
 */
final class RowFetcher {
  /** Rows that have to be put in order are held until all are there. */
  private static final long MAX_HELD_BYTES = DataSize.ofMegabytes(8).toBytes();

  /** Each row of a rare word costs pages of its own, so a few files are read at once. */
  private static final int READERS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private final ChosenRows chosen;
  private final BufferAllocator allocator;
  private final Runnable checkpoint;
  private final Executor helpers;
  private final AtomicLong heldBytes = new AtomicLong();
  private final AtomicLong bytesRead = new AtomicLong();
  private volatile boolean needsEngine;
  private long skipped;
  private long left;

  @SuppressWarnings("ArrayRecordComponent")
  private record Row(long[] keys, List<@Nullable Object> values) {}

  private interface BatchUse {
    /** Returns whether more are wanted. */
    boolean take(VectorSchemaRoot batch);
  }

  RowFetcher(ChosenRows chosen, BufferAllocator allocator, Executor helpers, Runnable checkpoint) {
    this.chosen = chosen;
    this.helpers = helpers;
    this.allocator = allocator;
    this.checkpoint = checkpoint;
  }

  /** Returns false, and has handed over nothing, if the engine has to order the rows after all. */
  boolean run(long wanted, Consumer<List<@Nullable Object>> rows) {
    left = Math.min(wanted, chosen.limit());
    if (chosen.descending().isEmpty()) {
      for (ChosenRows.Part part : chosen.parts()) {
        if (left > 0) {
          read(part, batch -> offerAll(vectors(batch, part.columns()), batch.getRowCount(), rows));
        }
      }
      return true;
    }
    List<Row> held = holdAll();
    if (needsEngine) {
      return false;
    }
    held.stream()
        .sorted((one, other) -> Arrays.compare(one.keys(), other.keys()))
        .forEachOrdered(row -> offer(row.values(), rows));
    return true;
  }

  long bytesRead() {
    return bytesRead.get();
  }

  private List<Row> holdAll() {
    List<IOSupplier<List<Row>>> readers =
        chosen.parts().stream().<IOSupplier<List<Row>>>map(part -> () -> hold(part)).toList();
    try {
      return Parallel.run(readers, READERS, helpers).stream().flatMap(List::stream).toList();
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  private List<Row> hold(ChosenRows.Part part) {
    List<Row> rows = new ArrayList<>();
    if (!needsEngine && !read(part, batch -> hold(part, batch, rows))) {
      needsEngine = true;
    }
    return rows;
  }

  private boolean offerAll(
      List<FieldVector> columns, int count, Consumer<List<@Nullable Object>> rows) {
    for (int row = 0; row < count && left > 0; row++) {
      offer(values(columns, row), rows);
    }
    return left > 0;
  }

  private void offer(List<@Nullable Object> row, Consumer<List<@Nullable Object>> rows) {
    if (skipped < chosen.offset()) {
      skipped++;
    } else if (left > 0) {
      left--;
      rows.accept(row);
    }
  }

  private boolean hold(ChosenRows.Part part, VectorSchemaRoot batch, List<Row> held) {
    List<FieldVector> keys = vectors(batch, part.keys());
    List<FieldVector> columns = vectors(batch, part.columns());
    long bytes = columns.stream().mapToLong(FieldVector::getBufferSize).sum();
    if (heldBytes.addAndGet(bytes) > MAX_HELD_BYTES
        || keys.stream().anyMatch(key -> key.getNullCount() > 0)) {
      return false;
    }
    for (int row = 0; row < batch.getRowCount(); row++) {
      long[] ranks = new long[keys.size()];
      for (int i = 0; i < ranks.length; i++) {
        long value = keys.get(i).getDataBuffer().getLong((long) row * Long.BYTES);
        ranks[i] = chosen.descending().get(i) ? ~value : value;
      }
      held.add(new Row(ranks, values(columns, row)));
    }
    return true;
  }

  /** Returns whether every batch was wanted. */
  private boolean read(ChosenRows.Part part, BatchUse use) {
    List<NestedField> columns =
        Stream.concat(part.columns().stream(), part.keys().stream()).distinct().toList();
    try (BatchReader batches = part.index().read(columns, part.rows(), allocator)) {
      boolean more = takeAll(batches, use);
      bytesRead.addAndGet(batches.bytesRead());
      return more;
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  private boolean takeAll(BatchReader batches, BatchUse use) throws IOException {
    while (true) {
      checkpoint.run();
      try (VectorSchemaRoot batch = batches.next()) {
        if (batch == null || !use.take(batch)) {
          return batch == null;
        }
      }
    }
  }

  private static List<FieldVector> vectors(VectorSchemaRoot batch, List<NestedField> columns) {
    return columns.stream().map(column -> batch.getVector(column.name())).toList();
  }

  private static List<@Nullable Object> values(List<FieldVector> columns, int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (FieldVector column : columns) {
      values.add(column.isNull(row) ? null : value(column, row));
    }
    return values;
  }

  private static Object value(FieldVector column, int row) {
    if (column instanceof VarCharVector texts) {
      return new String(texts.get(row), UTF_8);
    }
    if (column instanceof TimeStampVector times) {
      return TimeText.of(Instants.ofMicros(times.get(row)));
    }
    if (column instanceof VarBinaryVector bytes) {
      return Base64.getEncoder().encodeToString(bytes.get(row));
    }
    Object value = column.getObject(row);
    return value instanceof Double number && !Double.isFinite(number) ? number.toString() : value;
  }
}
