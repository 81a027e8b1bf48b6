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
 * <p>While commits fail or lag, memory stays bounded: a tenant's records first lose most of their
 * text, and only then are new ones dropped and counted.
 */
@RoleComponent(Roles.QUERY)
public final class AuditLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);

  private static final int LONG_TEXT = 64 * 1024;
  private static final int SHORT_TEXT = 256;
  private static final long BATCH_BYTES = DataSize.ofMegabytes(1).toBytes();
  private static final long MAX_TENANT_BYTES = 8 * BATCH_BYTES;
  private static final long MAX_BYTES = 3 * MAX_TENANT_BYTES;
  private static final int ATTEMPTS_AT_CLOSE = 3;

  private static final class Waiting {
    final List<AuditRecord> records = new ArrayList<>();
    long bytes;
  }

  private final AuditWriter writer;
  private final Counter dropped;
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
    this.dropped = metrics.counter("siglake.audit.dropped.records");
    this.durations = new QueryDurations(metrics);
    background.every(settings.flushInterval(), this::flush);
  }

  /** Returns at once, and never fails. */
  public synchronized void add(AuditRecord record) {
    durations.record(record);
    TenantId tenant = record.caller().tenant();
    long before = waiting.containsKey(tenant) ? waiting.get(tenant).bytes : 0;
    boolean roomy = before < MAX_TENANT_BYTES / 2 && bytes < MAX_BYTES / 2;
    AuditRecord kept = record.clipped(roomy ? LONG_TEXT : SHORT_TEXT);
    if (before + kept.bytes() > MAX_TENANT_BYTES || bytes + kept.bytes() > MAX_BYTES) {
      dropped.increment();
      return;
    }
    Waiting batch = waiting.computeIfAbsent(tenant, first -> new Waiting());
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
