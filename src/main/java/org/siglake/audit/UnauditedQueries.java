package org.siglake.audit;

import com.google.common.collect.Comparators;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Bean;

/**
 * Knows the queries that are not in {@code query_audit} yet, and publishes the oldest, so that a
 * delete task can wait for those that arrived before it. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
public final class UnauditedQueries {
  private static final Duration SILENCE = Duration.ofSeconds(30);

  private final AuditLog log;
  private final Jobs jobs;
  private final OpenQueries published;
  private final Duration interval;
  private final Clock clock;
  private final Set<Request> requests = ConcurrentHashMap.newKeySet();

  /** The batch jobs that have not ended. */
  public interface Jobs {
    /** When each tenant's oldest arrived. */
    Map<TenantId, Instant> oldestOpen();
  }

  /** Close it once its record has been added to the log, or it has become a job. */
  public final class Request implements AutoCloseable {
    private final TenantId tenant;
    private final Instant arrived = clock.instant();

    private Request(TenantId tenant) {
      this.tenant = tenant;
    }

    @Override
    public void close() {
      requests.remove(this);
    }
  }

  UnauditedQueries(
      AuditLog log, Jobs jobs, OpenQueries published, AuditSettings settings, Clock clock) {
    this.log = log;
    this.jobs = jobs;
    this.published = published;
    this.interval = settings.flushInterval();
    this.clock = clock;
  }

  @Bean
  Schedule openQueryNotices() {
    return new Schedule("open-queries").every(interval, "open queries", this::publish);
  }

  public Request begin(TenantId tenant) {
    Request request = new Request(tenant);
    requests.add(request);
    return request;
  }

  /** In the order in which a query passes through them, so that none slips by. */
  private void publish() {
    Map<TenantId, Instant> oldest = new HashMap<>();
    BiConsumer<TenantId, Instant> note =
        (tenant, arrived) -> oldest.merge(tenant, arrived, Comparators::min);
    requests.forEach(request -> note.accept(request.tenant, request.arrived));
    jobs.oldestOpen().forEach(note);
    log.batches()
        .forEach(
            (tenant, records) ->
                records.forEach(record -> note.accept(tenant, record.timestamp())));
    published.publish(oldest, interval.plus(SILENCE));
  }
}
