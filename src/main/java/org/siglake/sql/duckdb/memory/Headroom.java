package org.siglake.sql.duckdb.memory;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.siglake.platform.MemoryBudget;
import org.springframework.util.unit.DataSize;

/**
 * The memory that is left between what the process has resident and its limit. Where the system
 * does not tell what is resident, only the claims count. Thread-safe.
 */
public final class Headroom {
  private static final Path STATUS = Path.of("/proc/self/status");
  private static final String RESIDENT = "VmRSS:";

  /** By then the memory of a claim is resident, or has been freed. */
  private static final Duration CLAIM_LIFE = Duration.ofSeconds(1);

  /** Longer than DuckDB's allocator keeps the memory that has been freed. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final Duration PAUSE = Duration.ofMillis(25);

  /** A query during which the process has grown by less is not to blame for its size. */
  private static final long BLAMELESS_BYTES = DataSize.ofMegabytes(16).toBytes();

  private final long limitBytes;
  private final long reserveBytes;
  private final Map<Thread, Claim> claims = new HashMap<>();

  private volatile long lastRefusalNanos = System.nanoTime() - PATIENCE.toNanos();

  private record Claim(long bytes, long nanos) {}

  public Headroom(MemoryBudget memory) {
    // A heap that the operator has made larger than its share is outside the limit.
    long extraHeap = Math.max(0, Runtime.getRuntime().maxMemory() - memory.heapBytes());
    this.limitBytes = memory.limit().toBytes() + extraHeap;
    this.reserveBytes = memory.limit().toBytes() / 24;
  }

  /** Each call of the result tells whether a query that began with the first must stop. */
  public BooleanSupplier watch() {
    AtomicLong least = new AtomicLong(Long.MAX_VALUE);
    return () -> {
      long resident = residentBytes();
      return resident - least.accumulateAndGet(resident, Math::min) > BLAMELESS_BYTES
          && isExhausted(resident);
    };
  }

  private boolean isExhausted(long residentBytes) {
    return residentBytes > limitBytes - reserveBytes;
  }

  /** Sets room aside for what this thread builds next, in place of its last claim. */
  synchronized boolean tryClaim(long bytes) {
    long now = System.nanoTime();
    claims.remove(Thread.currentThread());
    claims.values().removeIf(claim -> now - claim.nanos() > CLAIM_LIFE.toNanos());
    long claimed = claims.values().stream().mapToLong(Claim::bytes).sum();
    if (isExhausted(residentBytes() + claimed + bytes + reserveBytes)) {
      return false;
    }
    claims.put(Thread.currentThread(), new Claim(bytes, now));
    return true;
  }

  /**
   * As {@link #tryClaim}, but gives other queries time to make room, unless that has just failed.
   */
  boolean claim(long bytes) {
    long start = System.nanoTime();
    while (!tryClaim(bytes)) {
      long now = System.nanoTime();
      if (now - start > PATIENCE.toNanos() || now - lastRefusalNanos < PATIENCE.toNanos()) {
        lastRefusalNanos = now;
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
    return true;
  }

  /** Zero if it is not known. */
  private static long residentBytes() {
    try {
      String status = Files.readString(STATUS);
      int start = status.indexOf(RESIDENT) + RESIDENT.length();
      return 1024 * Long.parseLong(status.substring(start, status.indexOf("kB", start)).strip());
    } catch (IOException notLinux) {
      return 0;
    }
  }
}
