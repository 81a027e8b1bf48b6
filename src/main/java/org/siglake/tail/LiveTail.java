package org.siglake.tail;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.AsyncContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.function.IORunnable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.RowListener;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.platform.Background;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.tail.Mailbox.Events;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/** Hands the frames that ingest is about to write to their tenant's readers. Thread-safe. */
@RoleComponent(Roles.INGEST)
final class LiveTail implements RowListener, AutoCloseable {
  private static final Duration HEARTBEAT = Duration.ofSeconds(3);

  /** Only a write shows that a reader has left, and proxies hang up on a silent stream. */
  private static final Events COMMENT = Events.of(":\n\n");

  private final IngestSettings settings;
  private final BufferAllocator allocator;
  private final long budget;
  private final AtomicLong heldBytes = new AtomicLong();
  private final Map<TenantId, List<TailReader>> readers = new ConcurrentHashMap<>();
  private final Background sending = new Background("live-tail");

  /** A thread of its own, since to check a token may take a call to its issuer. */
  private final Background checking = new Background("live-tail-check");

  LiveTail(
      IngestSettings settings,
      MemoryBudget memory,
      BufferAllocator allocator,
      MeterRegistry registry) {
    this.settings = settings;
    this.allocator = allocator;
    this.budget = memory.bytesFor(HeapShare.LIVE_TAILS);
    checking.every(HEARTBEAT, () -> all().forEach(LiveTail::check));
    registry.gauge("siglake.ingest.streams", this, tail -> tail.all().size());
  }

  /** It copies nothing and waits for no reader. With none, it is one look into a map. */
  @Override
  public void publish(Lane lane, List<FramePayload> frames) {
    for (TailReader reader : readers.getOrDefault(lane.tenant(), List.of())) {
      if (reader.subscription.indexes().test(lane.index())) {
        frames.forEach(frame -> reader.mailbox.add(new Mailbox.Frame(lane.index(), frame)));
        reader.wake();
        keepWithinBudget();
      }
    }
  }

  /**
   * Adds a reader, which hears of every row from now on. The exchange starts only if there is room.
   */
  void open(TailReader.Subscription subscription, Supplier<AsyncContext> exchange)
      throws IOException {
    TailReader reader =
        new TailReader(
            subscription, new Mailbox(settings.streamBufferBytes().toBytes(), heldBytes), this);
    readers.compute(
        subscription.tenant(),
        (tenant, present) -> {
          List<TailReader> more = new ArrayList<>(requireNonNullElse(present, List.of()));
          if (more.size() >= settings.maxStreams()) {
            throw ErrorCode.OVERLOADED.error(
                "The tenant has %d streams open already (--max-streams). Close one.", more.size());
          }
          more.add(reader);
          return more;
        });
    try {
      reader.mailbox.add(COMMENT);
      reader.start(exchange.get());
    } catch (IOException | RuntimeException e) {
      remove(reader);
      throw e;
    }
  }

  void remove(TailReader reader) {
    readers.computeIfPresent(
        reader.subscription.tenant(),
        (tenant, present) -> {
          List<TailReader> rest = present.stream().filter(other -> other != reader).toList();
          return rest.isEmpty() ? null : rest;
        });
    reader.mailbox.close();
  }

  void schedule(IORunnable task) {
    sending.submit(task);
  }

  EventText render(Mailbox.Frame frame) {
    return EventText.of(frame, allocator);
  }

  /** Before the web server stops, which would wait for the streams as for any request. */
  @EventListener(ContextClosedEvent.class)
  void endAll() {
    all().forEach(reader -> reader.end("The server is shutting down."));
  }

  @Override
  public void close() {
    checking.close();
    sending.close();
  }

  /** The readers that are furthest behind give way, whatever their tenant. */
  private void keepWithinBudget() {
    while (heldBytes.get() > budget) {
      Optional<Mailbox> fullest =
          all().stream()
              .map(reader -> reader.mailbox)
              .max(Comparator.comparingLong(Mailbox::bytes));
      if (fullest.isEmpty() || fullest.get().bytes() == 0) {
        return;
      }
      fullest.get().dropAll();
    }
  }

  private static void check(TailReader reader) {
    try {
      reader.subscription.admission().run();
    } catch (SiglakeException e) {
      if (!e.isTransient()) {
        reader.end(e.getMessage());
      }
    }
    if (reader.mailbox.bytes() == 0) {
      reader.mailbox.add(COMMENT);
      reader.wake();
    }
  }

  private List<TailReader> all() {
    return readers.values().stream().flatMap(List::stream).toList();
  }
}
