package org.siglake.ingest.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.siglake.mapping.EncodedRows;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.wal.Lane;

/**
 * One request's rows, held back until all of it has been read so that a bad request writes nothing.
 * Their memory counts against a budget that all requests share. Not thread-safe.
 */
public final class PendingRows implements AutoCloseable {
  private final AtomicLong inFlight;
  private final long budget;
  private final long arrivalNanos;
  private final Map<Lane, List<EncodedRows>> frames = new LinkedHashMap<>();
  private long reserved;

  PendingRows(AtomicLong inFlight, long budget, long arrivalNanos) {
    this.inFlight = inFlight;
    this.budget = budget;
    this.arrivalNanos = arrivalNanos;
  }

  public long arrivalNanos() {
    return arrivalNanos;
  }

  public void add(Lane lane, EncodedRows frame) {
    reserve(frame.arrow().length);
    frames.computeIfAbsent(lane, key -> new ArrayList<>()).add(frame);
  }

  /** Accounts for memory that the request holds until it ends, or refuses the request. */
  public void reserve(long bytes) {
    reserved += bytes;
    long total = inFlight.addAndGet(bytes);
    if (reserved > budget) {
      throw new SiglakeException(
          ErrorCode.TOO_LARGE,
          ("The request needs more than the %d bytes of memory that ingest has."
                  + " Send smaller batches, or raise --memory-limit.")
              .formatted(budget));
    }
    if (total > budget) {
      throw new SiglakeException(
          ErrorCode.UNAVAILABLE,
          "Other requests are using the memory that ingest has (--memory-limit). Try again.");
    }
  }

  Map<Lane, List<EncodedRows>> frames() {
    return frames;
  }

  @Override
  public void close() {
    frames.clear();
    inFlight.addAndGet(-reserved);
    reserved = 0;
  }
}
