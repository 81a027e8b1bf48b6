package org.siglake.ingest.request;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.siglake.ingest.FlowSettings;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.stream.LiveTail;
import org.siglake.mapping.EncodedRows;
import org.siglake.mapping.EventTime;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import org.siglake.platform.SlowClients;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Receipt;
import org.siglake.wal.Urgency;
import org.siglake.wal.Wal;
import org.siglake.wal.WalWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Takes requests' rows into the WAL, and waits for as much as their commit mode asks. Thread-safe.
 */
@Component
@Profile(Roles.INGEST)
public final class Intake {
  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);
  private static final Duration COMMIT_POLL = Duration.ofMillis(10);

  private final Wal wal;
  private final WalWriter writer;
  private final IngestSettings settings;
  private final IngestMemory memory;
  private final Backlogs backlogs;
  private final LiveTail tail;
  private final Clock clock;
  private final Counter acceptedRows;

  Intake(
      Wal wal,
      WalWriter writer,
      IngestSettings settings,
      FlowSettings flow,
      MemoryBudget budget,
      SlowClients slowClients,
      LiveTail tail,
      Clock clock,
      MeterRegistry registry) {
    this.wal = wal;
    this.writer = writer;
    this.settings = settings;
    this.memory = new IngestMemory(budget.ingestBytes(), slowClients);
    this.backlogs = new Backlogs(wal, flow, clock);
    this.tail = tail;
    this.clock = clock;
    this.acceptedRows = registry.counter("siglake.ingest.rows");
    registry.gauge("siglake.ingest.memory.bytes", memory, IngestMemory::used);
  }

  public PendingRows begin(TenantId tenant) {
    return new PendingRows(memory, tenant, EventTime.toNanos(clock.instant()));
  }

  /**
   * Writes a request's rows. Each lane takes all of its rows or none. If no lane takes any, this
   * throws.
   *
   * @return why, for each lane that took none while others did
   */
  public Map<Lane, SiglakeException> write(PendingRows rows, CommitMode mode) {
    Map<Lane, SiglakeException> refusals = new HashMap<>();
    List<Receipt> receipts = new ArrayList<>();
    Urgency urgency = mode == CommitMode.FORCE ? Urgency.URGENT : Urgency.BATCHED;
    rows.frames()
        .forEach(
            (lane, frames) -> {
              try {
                long bytes = frames.stream().mapToLong(frame -> frame.arrow().length).sum();
                Optional<SiglakeException> overLimit = backlogs.admit(lane, bytes);
                if (overLimit.isPresent()) {
                  refusals.put(lane, overLimit.get());
                  return;
                }
                tail.publish(lane, frames);
                Receipt receipt = writer.append(lane, frames, urgency);
                if (mode != CommitMode.AUTO) {
                  receipt.sync().await();
                }
                receipts.add(receipt);
                acceptedRows.increment(frames.stream().mapToInt(EncodedRows::count).sum());
              } catch (IOException e) {
                refusals.put(lane, refusal(lane, e));
              }
            });
    if (receipts.isEmpty() && !refusals.isEmpty()) {
      throw refusals.values().iterator().next();
    }
    rows.close();
    if (mode == CommitMode.FORCE) {
      awaitCommits(receipts);
    }
    return refusals;
  }

  /** Watches the WAL, since the compactor may be another process. */
  private void awaitCommits(List<Receipt> receipts) {
    long deadline = System.nanoTime() + settings.forceTimeout().toNanos();
    for (Receipt receipt : receipts) {
      while (!wal.isCommitted(receipt.lane(), receipt.segment())) {
        if (System.nanoTime() - deadline > 0) {
          throw new SiglakeException(
              ErrorCode.TIMEOUT,
              ("The rows for \"%s\" are safe in the WAL, so do not send them again, but were not"
                      + " committed within %d s. Check that the index exists and a compactor runs.")
                  .formatted(receipt.lane().index(), settings.forceTimeout().toSeconds()));
        }
        LockSupport.parkNanos(COMMIT_POLL.toNanos());
      }
    }
  }

  private static SiglakeException refusal(Lane lane, IOException cause) {
    LOG.warn("Cannot write to the WAL of {}: {}", lane, cause.toString());
    return new SiglakeException(
        ErrorCode.UNAVAILABLE,
        "Cannot write to the WAL: %s. Try again.".formatted(cause.getMessage()),
        cause);
  }
}
