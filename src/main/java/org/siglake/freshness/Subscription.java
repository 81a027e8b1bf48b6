package org.siglake.freshness;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.catalog.Indexes;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.StoredFile;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.TableId;
import org.siglake.mapping.frame.JsonLineWriter;
import org.siglake.model.Instants;
import org.siglake.table.TableState;
import org.siglake.table.files.IncrementalScan;
import org.siglake.table.files.TableFiles;

/**
 * Follows a table's commits by their numbers, not by event time. So a late row arrives like any
 * other, and a row that a merge moves does not come again. Not thread-safe.
 */
public record Subscription(
    Indexes indexes,
    TableFiles files,
    IncrementalScan appends,
    BufferAllocator allocator,
    TableId id,
    Listener listener) {

  /** Who is told of the rows. */
  public interface Listener {
    /** One row as JSON. The bytes last until the next. */
    void row(ByteBuilder json);

    /** All rows up to the cursor have been given. */
    void reached(SubscriptionCursor cursor) throws IOException;
  }

  /**
   * Starts at the table as it is now, after giving its rows from an event time on, if there is one.
   */
  public SubscriptionCursor start(@Nullable Instant since) throws IOException {
    TableState table = load();
    if (since != null) {
      long minMicros = Instants.toMicros(since);
      // The newest files come first in the list.
      for (DataFile file : Lists.reverse(files.list(table))) {
        if (table.times(file).maxMicros() >= minMicros) {
          give(table, file, minMicros);
        }
      }
    }
    SubscriptionCursor cursor =
        new SubscriptionCursor(table.uuid(), IncrementalScan.lastSequence(table));
    listener.reached(cursor);
    return cursor;
  }

  /** Gives the rows of every commit after a cursor, and returns where that ends. */
  public SubscriptionCursor catchUp(SubscriptionCursor from) throws IOException {
    TableState table = load();
    long last = IncrementalScan.lastSequence(table);
    if (!from.tableUuid().equals(table.uuid()) || from.sequence() > last) {
      throw cannotResume(
          "The cursor is of another table than \"%s\", or of one that was deleted or restored since."
              .formatted(id.index()));
    }
    SubscriptionCursor cursor = from;
    while (cursor.sequence() < last) {
      long next = cursor.sequence() + 1;
      List<DataFile> added =
          appends
              .of(table, next)
              .orElseThrow(
                  () ->
                      cannotResume(
                          "The snapshot of commit %d of \"%s\" has expired, so its rows can no longer be told from older ones."
                              .formatted(next, id.index())));
      for (DataFile file : added) {
        give(table, file, Long.MIN_VALUE);
      }
      cursor = new SubscriptionCursor(from.tableUuid(), next);
      listener.reached(cursor);
    }
    return cursor;
  }

  private TableState load() {
    return indexes
        .find(id.tenant(), id.index())
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    "The tenant \"%s\" has no table \"%s\".", id.tenant(), id.index()));
  }

  private void give(TableState table, DataFile file, long minMicros) throws IOException {
    StoredFile stored = files.open(file);
    // A promoted column is a copy of an attribute, and not every file has it.
    List<NestedField> columns =
        ArrowBatches.schema(table.config().docMapping()).getFields().stream()
            .map(field -> table.schema().findField(field.getName()))
            .filter(Objects::nonNull)
            .toList();
    BatchReader reader = stored.read(columns, stored.allRows(), allocator);
    reader.forEach(
        batch -> {
          TimeStampVector times = (TimeStampVector) batch.getVector(table.timeColumn().name());
          JsonLineWriter.ofBatch(batch, row -> times.get(row) >= minMicros, listener::row);
        });
  }

  private static SiglakeException cannotResume(String reason) {
    return SiglakeException.invalid(
        reason + " Start again without the cursor, and with --since to cover the gap.");
  }
}
