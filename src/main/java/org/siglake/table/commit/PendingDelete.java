package org.siglake.table.commit;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.siglake.wal.Frontier;

/**
 * A delete task, as far as all who commit to its table must know of it. Its predicate is not here:
 * it may hold the very text that is to go.
 *
 * @param order among the table's tasks
 * @param fence the WAL's rows behind it were there before the task, as {@link Frontier} writes it
 * @param sequence once the table has taken exactly those rows, its sequence number then. The task
 *     covers the files with that number or a lower one.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PendingDelete(
    String taskId,
    long order,
    String fence,
    @Nullable Long sequence,
    long rowsDeleted,
    long filesRewritten) {

  public Frontier frontier() {
    return Frontier.parse(fence);
  }

  public boolean covers(DataFile file) {
    return sequence != null && file.dataSequenceNumber() <= sequence;
  }

  PendingDelete pinnedAt(long number) {
    return new PendingDelete(taskId, order, fence, number, rowsDeleted, filesRewritten);
  }

  PendingDelete plus(long rows, long files) {
    return new PendingDelete(
        taskId, order, fence, sequence, rowsDeleted + rows, filesRewritten + files);
  }
}
