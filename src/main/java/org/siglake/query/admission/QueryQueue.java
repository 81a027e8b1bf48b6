package org.siglake.query.admission;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.siglake.errors.ErrorCode;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.QuerySettings;
import org.siglake.tenancy.FairShare;
import org.siglake.tenancy.TenantId;

/**
 * Admits requests fairly between tenants. Each holds a place from its arrival to its last byte,
 * which bounds threads and memory, and a slot while the engine works on it. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
public final class QueryQueue {
  private final FairShare places;
  private final FairShare slots;
  private final int maxPlacesEach;
  private final List<Ticket> line = new ArrayList<>();
  private final AtomicInteger running = new AtomicInteger();

  QueryQueue(QuerySettings settings, MeterRegistry metrics) {
    this.places = new FairShare(settings.maxOpen());
    this.slots = new FairShare(settings.maxRunning());
    this.maxPlacesEach = Math.max(1, settings.maxOpen() / 4);
    metrics.gauge("siglake.query.running", running);
    Gauge.builder("siglake.query.waiting", this::waiting).register(metrics);
  }

  /** A ticket that holds nothing yet. */
  public Ticket ticket(TenantId tenant) {
    return new Ticket(tenant);
  }

  private synchronized int waiting() {
    return line.size();
  }

  private synchronized void fillSlots() {
    while (true) {
      Optional<Ticket> next = slots.next(line, ticket -> ticket.tenant);
      if (next.isEmpty()) {
        return;
      }
      Ticket ticket = next.get();
      line.remove(ticket);
      slots.take(ticket.tenant);
      running.incrementAndGet();
      ticket.hasSlot = true;
      ticket.turn.complete(true);
    }
  }

  /** What one request holds. */
  public final class Ticket implements AutoCloseable {
    private final TenantId tenant;
    private CompletableFuture<Boolean> turn = new CompletableFuture<>();
    private int placesHeld;
    private boolean hasSlot;

    private Ticket(TenantId tenant) {
      this.tenant = tenant;
    }

    /** Takes one more place, or refuses the request. A large one takes several. */
    public void takePlace() {
      synchronized (QueryQueue.this) {
        if (placesHeld == maxPlacesEach) {
          return;
        }
        if (!places.hasRoomFor(tenant)) {
          throw ErrorCode.TOO_MANY_REQUESTS.error(
              "The queue has no room for another query of this tenant (--max-open-queries). Try again shortly.");
        }
        places.take(tenant);
        placesHeld++;
      }
    }

    /** Waits for a slot, until the look-up throws. */
    public void awaitSlot(Runnable whileWaiting) {
      synchronized (QueryQueue.this) {
        turn = new CompletableFuture<>();
        line.add(this);
        fillSlots();
      }
      Polling.result(turn, whileWaiting);
    }

    public void releaseSlot() {
      synchronized (QueryQueue.this) {
        line.remove(this);
        if (hasSlot) {
          hasSlot = false;
          slots.release(tenant, 1);
          running.decrementAndGet();
          fillSlots();
        }
      }
    }

    @Override
    public void close() {
      synchronized (QueryQueue.this) {
        releaseSlot();
        places.release(tenant, placesHeld);
        placesHeld = 0;
      }
    }
  }
}
