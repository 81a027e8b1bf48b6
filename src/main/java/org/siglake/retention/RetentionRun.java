package org.siglake.retention;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.cleanup.WalCleanup;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Does once what a compactor that keeps running does by its schedule. Thread-safe. */
@Component
public record RetentionRun(
    WalCleanup wal, DroppedTables dropped, Cleanup cleanup, RetentionSweep sweep) {

  /**
   * Deletes what is due, and then applies retention.
   *
   * @return false if that failed for some table, for a reason that has been logged
   */
  public boolean run(Predicate<TenantId> tenants, Consumer<RetentionSweep.Expired> report)
      throws IOException {
    // What needs no room comes first, in case the disk is full.
    wal.deleteSegments(tenants);
    dropped.purgeDue(tenants);
    boolean cleaned = cleanup.pass(tenants);
    return sweep.sweep(tenants, report) && cleaned;
  }
}
