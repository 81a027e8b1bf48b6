package org.siglake.table.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ConfigJson;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.wal.Frontier;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;

/**
 * The delete tasks that a table has yet to finish, each in a property of the table. Thread-safe.
 *
 * <p>A task covers exactly the rows behind its fence, so these must share no file with later ones.
 * The drain therefore stops at the fence until the task is pinned to the table's sequence number,
 * and nothing else rewrites a file until the task has ended.
 */
@Component
public record PendingDeletes(TableEdits edits, TableWriter tableWriter, Wal wal) {
  /** The watermark that counts the commits that have erased rows, for whoever has copied any. */
  public static final String ERASURES = "erasures";

  private static final String PREFIX = "siglake.delete.v1.";
  private static final Comparator<PendingDelete> ORDER =
      Comparator.comparing(
              PendingDelete::sequence, Comparator.nullsLast(Comparator.<Long>naturalOrder()))
          .thenComparingLong(PendingDelete::order);

  /** In the order in which they must run: each covers all the files that the one before does. */
  public static List<PendingDelete> of(TableState table) {
    return table.metadata().properties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(PREFIX))
        .map(property -> parse(property.getValue()))
        .sorted(ORDER)
        .toList();
  }

  public static Optional<PendingDelete> find(TableState table, String taskId) {
    return table.property(PREFIX + taskId).map(PendingDeletes::parse);
  }

  /** The fence that the drain may not pass for now. */
  public static Optional<Frontier> limit(TableState table) {
    return unpinned(table).stream().findFirst().map(PendingDelete::frontier);
  }

  /**
   * Adds a task, in a new epoch, so that no drain or merge commits that has not seen it.
   *
   * @return false if the table has been deleted
   */
  public boolean add(TableState table, String taskId, Frontier fence) {
    return edits
        .edit(
            table,
            base -> {
              long order = TableEdits.epoch(base);
              PendingDelete task = new PendingDelete(taskId, order, fence.toString(), null, 0, 0);
              return TableEdits.inNextEpoch(base).setProperties(property(task)).build();
            })
        .isPresent();
  }

  /** Pins each task whose rows have all left the lane, and returns the table as it is then. */
  public TableState pinDrained(TableState table) throws IOException {
    List<PendingDelete> tasks = unpinned(table);
    if (tasks.isEmpty()) {
      return table;
    }
    // Listed after the tasks were read, so that it has every segment that their fences reach.
    List<Segment> waiting = wal.wholeBacklog(table.lane()).ahead(table.frontier()).committable();
    List<PendingDelete> drained = new ArrayList<>();
    for (PendingDelete task : tasks) {
      Frontier fence = task.frontier();
      if (waiting.stream().allMatch(segment -> fence.behind(segment).isEmpty())) {
        drained.add(task);
      }
    }
    return pin(table, drained);
  }

  /** Makes tasks cover the files that the table has now, unless they are pinned already. */
  public TableState pin(TableState table, List<PendingDelete> tasks) {
    if (tasks.isEmpty()) {
      return table;
    }
    return edits.edit(table, base -> pinned(base, tasks)).orElse(table);
  }

  /** Replaces files with what is left of them, and counts that for the task in the same commit. */
  public CommitOutcome replace(
      TableState seen, PendingDelete task, List<DataFile> removed, List<DataFile> added) {
    PendingDelete after = task.plus(Rewrite.rows(removed) - Rewrite.rows(added), removed.size());
    // The watermark lets only one of two compactors add to the count that both have seen.
    Map<String, Long> guard =
        Map.of(source(task), after.filesRewritten(), ERASURES, seen.watermark(ERASURES) + 1);
    return tableWriter.rewrite(
        seen, new Rewrite(removed, added, guard, property(after), task.sequence()));
  }

  /** Forgets a task that has replaced every file in which it found a row. */
  public void finish(TableState table, PendingDelete task) {
    edits.edit(table, base -> TableMetadata.buildFrom(base).removeProperties(keys(task)).build());
  }

  /** Forgets a task, in a new epoch, as another compactor may be in the middle of it. */
  public void abandon(TableState table, PendingDelete task) {
    edits.edit(table, base -> TableEdits.inNextEpoch(base).removeProperties(keys(task)).build());
  }

  public static List<PendingDelete> unpinned(TableState table) {
    return of(table).stream().filter(task -> task.sequence() == null).toList();
  }

  private static TableMetadata pinned(TableMetadata base, List<PendingDelete> tasks) {
    TableMetadata.Builder next = TableMetadata.buildFrom(base);
    for (PendingDelete task : tasks) {
      if (task.equals(parseOrNull(base.properties().get(PREFIX + task.taskId())))) {
        next.setProperties(property(task.pinnedAt(base.lastSequenceNumber())));
      }
    }
    return next.build();
  }

  private static Set<String> keys(PendingDelete task) {
    return Set.of(PREFIX + task.taskId(), TableState.watermarkKey(source(task)));
  }

  private static String source(PendingDelete task) {
    return "delete-" + task.taskId();
  }

  private static Map<String, String> property(PendingDelete task) {
    return Map.of(PREFIX + task.taskId(), ConfigJson.write(task));
  }

  private static @Nullable PendingDelete parseOrNull(@Nullable String json) {
    return json == null ? null : parse(json);
  }

  private static PendingDelete parse(String json) {
    return ConfigJson.read(json.getBytes(UTF_8), PendingDelete.class);
  }
}
