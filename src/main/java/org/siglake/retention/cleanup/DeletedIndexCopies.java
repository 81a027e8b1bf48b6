package org.siglake.retention.cleanup;

import org.siglake.wal.Lane;
import java.io.IOException;
import java.time.Instant;
import org.siglake.retention.RetentionSettings;
import org.siglake.retention.erasure.IndexCopies;
import org.springframework.stereotype.Component;

/** Deletes what a dropped table has left outside its own folder. Thread-safe. */
@Component
final class DeletedIndexCopies {
  private final IndexCopies copies;
  private final RetentionSettings settings;

  DeletedIndexCopies(IndexCopies copies, RetentionSettings settings) {
    this.copies = copies;
    this.settings = settings;
  }

  /**
   * Rejected documents go only with an index that a user has deleted. Retention never saw them.
   *
   * @return false if some have to wait
   */
  boolean erase(DroppedTables.Dropped table) throws IOException {
    Instant dropped = table.due().minus(settings.grace());
    copies.eraseDamaged(Lane.of(table.name()), dropped);
    return table.automatic() || copies.eraseRejected(table.name(), dropped);
  }
}
