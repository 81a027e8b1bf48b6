package org.siglake.otlp;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.http.SlowClients;
import org.siglake.ingest.IngestService;
import org.siglake.ingest.PendingRows;
import org.siglake.tenancy.TenantId;

/**
 * One call's message on its way in. gRPC gathers all of it before any service hears of it, and only
 * a tracer sees it grow. What a tracer throws ends the call with that status. Thread-safe.
 */
final class GrpcArrival extends ServerStreamTracer {
  private static final Context.Key<GrpcArrival> KEY = Context.key("arrival");

  private final IngestService service;
  private final SlowClients.Upload upload;
  private @Nullable ServerCall<?, ?> call;

  /** Present from the call's admission until it is claimed or ends. */
  private @Nullable PendingRows pending;

  private boolean ended;

  GrpcArrival(IngestService service, SlowClients slowClients) {
    this.service = service;
    this.upload = slowClients.watch(this::giveUp);
  }

  /** That of the call which this thread serves. */
  static GrpcArrival current() {
    return requireNonNull(KEY.get());
  }

  @Override
  public Context filterContext(Context context) {
    return context.withValue(KEY, this);
  }

  /** Starts the wait for the message. */
  synchronized void expect(ServerCall<?, ?> admitted, TenantId tenant) {
    if (!ended) {
      call = admitted;
      pending = service.begin(tenant);
      upload.startWaiting();
    }
  }

  /** Hands the request over to a caller, who must close it, unless the call has ended. */
  synchronized Optional<PendingRows> claim() {
    upload.stopWaiting();
    Optional<PendingRows> claimed = Optional.ofNullable(pending);
    pending = null;
    return claimed;
  }

  @Override
  public synchronized void inboundWireSize(long bytes) {
    if (pending != null) {
      upload.received(bytes);
      try {
        pending.reserveInTransport(bytes);
      } catch (SiglakeException e) {
        throw OtlpStatus.of(e).asRuntimeException();
      }
    }
  }

  @Override
  public synchronized void streamClosed(Status status) {
    ended = true;
    claim().ifPresent(PendingRows::close);
  }

  private synchronized void giveUp(SiglakeException reason) {
    if (call != null && pending != null) {
      claim().ifPresent(PendingRows::close);
      call.close(OtlpStatus.of(reason), new Metadata());
    }
  }
}
