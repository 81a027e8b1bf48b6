package org.siglake.otlp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Message;
import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.siglake.errors.Failures;
import org.siglake.ingest.CommitMode;
import org.siglake.ingest.IdempotencyKey;
import org.siglake.ingest.PendingRows;
import org.siglake.security.Authorizer;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.springframework.http.HttpHeaders;

/**
 * OTLP over gRPC. It reads each message as a stream, where the generated service would build a
 * tree.
 */
record OtlpGrpcService(Signal signal, OtlpIngest otlp, Authorizer authorizer)
    implements BindableService {
  private static final Metadata.Key<String> SCOPE =
      Metadata.Key.of(Authorizer.SCOPE_HEADER, Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of(HttpHeaders.AUTHORIZATION, Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> COMMIT =
      Metadata.Key.of(CommitMode.HEADER, Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> IDEMPOTENCY_KEY =
      Metadata.Key.of(IdempotencyKey.HEADER, Metadata.ASCII_STRING_MARSHALLER);

  @Override
  public ServerServiceDefinition bindService() {
    MethodDescriptor<InputStream, InputStream> export =
        MethodDescriptor.newBuilder(new Unparsed(), new Unparsed())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName(signal.grpcMethod)
            .build();
    return ServerServiceDefinition.builder(requireNonNull(export.getServiceName()))
        .addMethod(export, this::start)
        .build();
  }

  private ServerCall.Listener<InputStream> start(
      ServerCall<InputStream, InputStream> call, Metadata headers) {
    try {
      // Before the message is asked for, so that a stranger's is never read.
      Identity caller =
          authorizer.admit(
              headers.get(AUTHORIZATION),
              requireNonNullElse(headers.getAll(SCOPE), List.of()),
              Set.of(Scope.INGEST));
      CommitMode mode = CommitMode.named(headers.get(COMMIT));
      Call listener =
          new Call(
              call,
              new OtlpIngest.Export(signal, caller.access(), mode, headers.get(IDEMPOTENCY_KEY)));
      listener.arrival.expect(call, caller.tenant());
      call.request(1);
      return listener;
    } catch (RuntimeException e) {
      call.close(OtlpStatus.of(Failures.explain(e)), new Metadata());
      return new ServerCall.Listener<>() {};
    }
  }

  /** One call. gRPC lends a message's stream only for the length of {@link #onMessage}. */
  private final class Call extends ServerCall.Listener<InputStream> {
    private final GrpcArrival arrival = GrpcArrival.current();
    private final ServerCall<InputStream, InputStream> call;
    private final OtlpIngest.Export export;
    private boolean hasMessage;

    Call(ServerCall<InputStream, InputStream> call, OtlpIngest.Export export) {
      this.call = call;
      this.export = export;
    }

    @Override
    public void onMessage(InputStream message) {
      hasMessage = true;
      arrival.claim().ifPresent(pending -> call.close(store(message, pending), new Metadata()));
    }

    @Override
    public void onHalfClose() {
      if (!hasMessage) {
        onMessage(InputStream.nullInputStream());
      }
    }

    private Status store(InputStream message, PendingRows pending) {
      try (pending) {
        Message answer = otlp.protobuf(export, message, pending);
        call.sendHeaders(new Metadata());
        call.sendMessage(new ByteArrayInputStream(answer.toByteArray()));
        return Status.OK;
      } catch (StatusRuntimeException tooLarge) {
        return tooLarge.getStatus();
      } catch (RuntimeException | OutOfMemoryError e) {
        return OtlpStatus.of(Failures.explain(e));
      }
    }
  }

  private static final class Unparsed implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream message) {
      return message;
    }

    @Override
    public InputStream parse(InputStream message) {
      return message;
    }
  }
}
