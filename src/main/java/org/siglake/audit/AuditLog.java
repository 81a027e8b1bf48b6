package org.siglake.audit;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.siglake.catalog.Indexes;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.platform.Background;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/**
 * Collects a record of each query, and commits them in the background, a batch for each tenant.
 * Thread-safe.
 *
 * <p>No record is dropped. While commits fail or lag, memory stays bounded because new queries are
 * refused.
 */
@RoleComponent(Roles.QUERY)
public final class AuditLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);

  private static final int MAX_TEXT = 64 * 1024;
  private static final long BATCH_BYTES = DataSize.ofMegabytes(1).toBytes();
  private static final long MAX_TENANT_BYTES = 8 * BATCH_BYTES;
  private static final long MAX_BYTES = 3 * MAX_TENANT_BYTES;

  /** What a tenant may have waiting, however much the others have. */
  private static final long RESERVED_BYTES = BATCH_BYTES / 4;

  private static final int ATTEMPTS_AT_CLOSE = 3;

  private static final class Waiting {
    final List<AuditRecord> records = new ArrayList<>();
    long bytes;
  }

  private final AuditWriter writer;
  private final Counter refused;
  private final QueryDurations durations;
  private final Background background = new Background("audit");
  private final Map<TenantId, Waiting> waiting = new HashMap<>();
  private long bytes;

  public AuditLog(
      Indexes indexes,
      TableWriter tableWriter,
      TableFiles files,
      AuditSettings settings,
      MeterRegistry metrics) {
    this.writer = new AuditWriter(indexes, tableWriter, files);
    this.refused = metrics.counter("siglake.audit.dropped.records");
    this.durations = new QueryDurations(metrics);
    background.every(settings.flushInterval(), this::flush);
  }

  /** Call it before a query begins. A query that it refuses has no record. */
  public synchronized void requireRoom(TenantId tenant) {
    long own = waiting.containsKey(tenant) ? waiting.get(tenant).bytes : 0;
    if (own >= (bytes < MAX_BYTES ? MAX_TENANT_BYTES : RESERVED_BYTES)) {
      refused.increment();
      throw ErrorCode.OVERLOADED.error(
          "The query cannot be audited, as too many rows wait for their commit to query_audit. Try again. If this lasts, the server's log says why the commits fail.");
    }
  }

  /** Returns at once, and never fails. */
  public synchronized void add(AuditRecord record) {
    durations.record(record);
    AuditRecord kept = record.clipped(MAX_TEXT);
    Waiting batch = waiting.computeIfAbsent(record.caller().tenant(), first -> new Waiting());
    long before = batch.bytes;
    batch.records.add(kept);
    batch.bytes += kept.bytes();
    bytes += kept.bytes();
    if (before < BATCH_BYTES && batch.bytes >= BATCH_BYTES) {
      background.submit(this::flush);
    }
  }

  /** Commits what waits. One tenant's failure does not hold up another's records. */
  public void flush() {
    synchronized (writer) {
      for (Map.Entry<TenantId, List<AuditRecord>> batch : batches().entrySet()) {
        try {
          release(batch.getKey(), writer.write(batch.getKey(), batch.getValue()));
        } catch (IOException | RuntimeException e) {
          Failures.log(
              LOG, "The query_audit records of tenant " + batch.getKey() + " must wait", e);
        }
      }
    }
  }

  synchronized Map<TenantId, List<AuditRecord>> batches() {
    Map<TenantId, List<AuditRecord>> batches = new HashMap<>();
    waiting.forEach((tenant, batch) -> batches.put(tenant, List.copyOf(batch.records)));
    return batches;
  }

  private synchronized void release(TenantId tenant, int count) {
    Waiting batch = requireNonNull(waiting.get(tenant));
    List<AuditRecord> written = batch.records.subList(0, count);
    long freed = written.stream().mapToLong(AuditRecord::bytes).sum();
    written.clear();
    batch.bytes -= freed;
    bytes -= freed;
    if (batch.records.isEmpty()) {
      waiting.remove(tenant);
    } else if (count > 0 && batch.bytes >= BATCH_BYTES) {
      background.submit(this::flush);
    }
  }

  @Override
  public void close() {
    background.close();
    for (int attempt = 0; attempt < ATTEMPTS_AT_CLOSE; attempt++) {
      flush();
    }
    batches()
        .forEach(
            (tenant, lost) ->
                LOG.error("{} audit records of tenant {} are lost", lost.size(), tenant));
  }
}
