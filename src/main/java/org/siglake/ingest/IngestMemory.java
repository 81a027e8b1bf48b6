package org.siglake.ingest;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.siglake.http.SlowClients;
import org.siglake.tenancy.TenantId;

/** The memory that all ingest requests share. No tenant can take all of it. Thread-safe. */
final class IngestMemory {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(10);

  private final long budget;
  private final SlowClients slowClients;
  private final Map<TenantId, Long> byTenant = new HashMap<>();
  private long used;

  IngestMemory(long budget, SlowClients slowClients) {
    this.budget = budget;
    this.slowClients = slowClients;
  }

  /** The most that one tenant's requests may hold. */
  long share() {
    return budget - budget / 8;
  }

  synchronized long used() {
    return used;
  }

  synchronized boolean tryTake(TenantId tenant, long bytes) {
    boolean fits = used + bytes <= budget && byTenant.getOrDefault(tenant, 0L) + bytes <= share();
    if (fits) {
      count(tenant, bytes);
    }
    return fits;
  }

  /** Tells slow clients to let go of what they hold, and returns whether there are any. */
  boolean makeRoom() {
    return slowClients.shed();
  }

  /**
   * Waits for what slow clients hold. To wait for other requests would only hold them up in turn.
   */
  boolean take(TenantId tenant, long bytes) {
    if (tryTake(tenant, bytes)) {
      return true;
    }
    long deadline = System.nanoTime() + (makeRoom() ? PATIENCE.toNanos() : 0);
    while (!tryTake(tenant, bytes)) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }

  synchronized void giveBack(TenantId tenant, long bytes) {
    count(tenant, -bytes);
  }

  private void count(TenantId tenant, long change) {
    used += change;
    byTenant.merge(tenant, change, Long::sum);
    byTenant.remove(tenant, 0L);
  }
}
