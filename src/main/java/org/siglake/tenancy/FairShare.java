package org.siglake.tenancy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;

/**
 * A number of places that tenants share. A tenant gets another only while it holds fewer than are
 * free. So one alone takes half, the next half of the rest, and a newcomer nearly always finds
 * room. Not thread-safe.
 */
public final class FairShare {
  private final int capacity;
  private final Multiset<TenantId> holders = HashMultiset.create();

  public FairShare(int capacity) {
    this.capacity = capacity;
  }

  public int held(TenantId tenant) {
    return holders.count(tenant);
  }

  public boolean hasRoomFor(TenantId tenant) {
    return held(tenant) < capacity - holders.size();
  }

  public void take(TenantId tenant) {
    holders.add(tenant);
  }

  public void release(TenantId tenant, int places) {
    holders.remove(tenant, places);
  }

  /** The first in line of those whose tenant holds the least, if there is room for it. */
  public <T> Optional<T> next(Collection<T> line, Function<T, TenantId> tenant) {
    return line.stream()
        .min(Comparator.comparingInt(waiter -> held(tenant.apply(waiter))))
        .filter(waiter -> hasRoomFor(tenant.apply(waiter)));
  }
}
