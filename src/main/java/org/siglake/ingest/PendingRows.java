package org.siglake.ingest;

import com.google.common.hash.Hashing;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.springframework.util.unit.DataSize;

/**
 * One request's rows, held back until all of it has been read so that a bad request writes nothing.
 * Their memory counts against a budget that all requests share. Not thread-safe.
 */
public final class PendingRows implements AutoCloseable {
  /** Until it is in a frame, a row lies in its reader's buffer and in a batch. */
  private static final int COPIES = 2;

  private final IngestMemory memory;
  private final TenantId tenant;
  private final long arrivalNanos;
  private final Map<Lane, List<FramePayload>> frames = new LinkedHashMap<>();
  private @Nullable IdempotencyKey key;
  private long reserved;
  private long transportBytes;
  private long bytesSinceFrame;
  private long mostBytesSinceFrame;

  PendingRows(IngestMemory memory, TenantId tenant, long arrivalNanos) {
    this.tenant = tenant;
    this.memory = memory;
    this.arrivalNanos = arrivalNanos;
  }

  public long arrivalNanos() {
    return arrivalNanos;
  }

  /**
   * Gives the request its {@code Idempotency-Key}, if it has one. Read the decompressed body
   * through the stream that this returns.
   */
  public InputStream identify(@Nullable String idempotencyKey, InputStream body) {
    if (idempotencyKey == null) {
      return body;
    }
    key = new IdempotencyKey(idempotencyKey, body);
    return key.body();
  }

  /** Makes the request a repeat of any earlier one that had the same body. */
  public void identify(byte[] body) {
    key =
        new IdempotencyKey(
            "\nbody " + Hashing.murmur3_128().hashBytes(body), InputStream.nullInputStream());
  }

  public void add(Lane lane, FramePayload frame) {
    reserve(frame.plainBytes());
    frames.computeIfAbsent(lane, absent -> new ArrayList<>()).add(frame);
    bytesSinceFrame = 0;
  }

  /** Accounts for memory that the request holds until it ends, or refuses the request. */
  public void reserve(long bytes) {
    checkFits(bytes);
    if (!memory.take(tenant, bytes)) {
      throw busy();
    }
    reserved += bytes;
  }

  /**
   * Accounts for bytes that a transport holds until they are {@link #metered read}. It never waits.
   */
  public void reserveInTransport(long bytes) {
    checkFits(bytes);
    if (!memory.tryTake(tenant, bytes)) {
      memory.makeRoom();
      throw busy();
    }
    reserved += bytes;
    transportBytes += bytes;
  }

  /** A body, with the buffers accounted for that hold what is read of it and not yet in a frame. */
  public InputStream metered(InputStream body, DataSize maxDocument) {
    return new ProxyInputStream(body) {
      @Override
      protected void afterRead(int count) {
        int read = Math.max(count, 0);
        long freed = Math.min(read, transportBytes);
        transportBytes -= freed;
        release(freed);
        // A longer document is read past, and not kept.
        bytesSinceFrame = Math.min(bytesSinceFrame + read, maxDocument.toBytes());
        if (bytesSinceFrame > mostBytesSinceFrame) {
          reserve(COPIES * (bytesSinceFrame - mostBytesSinceFrame));
          mostBytesSinceFrame = bytesSinceFrame;
        }
      }
    };
  }

  TenantId tenant() {
    return tenant;
  }

  Optional<IdempotencyKey> key() {
    return Optional.ofNullable(key);
  }

  Map<Lane, List<FramePayload>> frames() {
    return frames;
  }

  @Override
  public void close() {
    frames.clear();
    transportBytes = 0;
    release(reserved);
  }

  private void release(long bytes) {
    memory.giveBack(tenant, bytes);
    reserved -= bytes;
  }

  private void checkFits(long bytes) {
    if (reserved + bytes > memory.share()) {
      throw ErrorCode.TOO_LARGE.error(
          "The request needs more than the %d bytes of memory that a tenant may use."
              + " Send smaller batches, or raise --memory-limit.",
          memory.share());
    }
  }

  private static SiglakeException busy() {
    return ErrorCode.OVERLOADED.error(
        "Other requests are using the memory that ingest has (--memory-limit). Try again.");
  }
}
