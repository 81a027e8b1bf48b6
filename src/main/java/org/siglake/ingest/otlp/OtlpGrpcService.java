package org.siglake.ingest.otlp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.siglake.ingest.request.CommitMode;
import org.siglake.platform.Failures;
import org.siglake.tenancy.Gate;
import org.siglake.tenancy.Scope;
import org.siglake.tenancy.TenantId;
import org.springframework.http.HttpHeaders;

/**
 * OTLP over gRPC. It takes each message as bytes, where the generated service would build a tree.
 */
final class OtlpGrpcService implements BindableService {
  private static final Metadata.Key<String> SCOPE =
      Metadata.Key.of(Gate.SCOPE_HEADER, Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of(HttpHeaders.AUTHORIZATION, Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> COMMIT =
      Metadata.Key.of(CommitMode.HEADER, Metadata.ASCII_STRING_MARSHALLER);

  private final Signal signal;
  private final OtlpIngest otlp;
  private final Gate gate;

  OtlpGrpcService(Signal signal, OtlpIngest otlp, Gate gate) {
    this.gate = gate;
    this.signal = signal;
    this.otlp = otlp;
  }

  @Override
  public ServerServiceDefinition bindService() {
    MethodDescriptor<byte[], byte[]> export =
        MethodDescriptor.newBuilder(new Bytes(), new Bytes())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName(signal.grpcMethod)
            .build();
    return ServerServiceDefinition.builder(requireNonNull(export.getServiceName()))
        .addMethod(export, this::start)
        .build();
  }

  private ServerCall.Listener<byte[]> start(ServerCall<byte[], byte[]> call, Metadata headers) {
    TenantId tenant;
    try {
      // Before the message is asked for, so that a stranger's is never read.
      tenant =
          gate.admit(
                  headers.get(AUTHORIZATION),
                  requireNonNullElse(headers.getAll(SCOPE), List.of()),
                  Set.of(Scope.INGEST))
              .tenant();
    } catch (RuntimeException e) {
      call.close(OtlpStatus.of(Failures.explain(e)), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    return ServerCalls.<byte[], byte[]>asyncUnaryCall(
            (message, answer) -> export(tenant, headers, message, answer))
        .startCall(call, headers);
  }

  private void export(
      TenantId tenant, Metadata headers, byte[] message, StreamObserver<byte[]> answer) {
    byte[] response;
    try {
      CommitMode mode = CommitMode.named(headers.get(COMMIT));
      response =
          otlp.protobuf(signal, tenant, new ByteArrayInputStream(message), mode).toByteArray();
    } catch (RuntimeException e) {
      answer.onError(OtlpStatus.of(Failures.explain(e)).asException());
      return;
    }
    answer.onNext(response);
    answer.onCompleted();
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream message) {
      try {
        return message.readAllBytes();
      } catch (IOException e) {
        throw Status.INVALID_ARGUMENT
            .withDescription("Cannot decompress the message: " + e.getMessage())
            .asRuntimeException();
      }
    }
  }
}
