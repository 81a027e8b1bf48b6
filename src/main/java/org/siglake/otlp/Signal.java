package org.siglake.otlp;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.collector.trace.v1.TraceServiceGrpc;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.mapping.frame.FramePayload;

/** The kinds of OTLP export that are stored, and all that differs between them. */
enum Signal {
  LOGS(IndexId.EVENTS, ExportLogsServiceRequest.getDescriptor(), LogsServiceGrpc.getExportMethod()),
  TRACES(
      new IndexId("siglake-traces-default"),
      ExportTraceServiceRequest.getDescriptor(),
      TraceServiceGrpc.getExportMethod());

  @SuppressWarnings("ImmutableEnumChecker")
  final IndexId index;

  @SuppressWarnings("ImmutableEnumChecker")
  final Descriptor request;

  final String grpcMethod;

  Signal(IndexId index, Descriptor request, MethodDescriptor<?, ?> export) {
    this.index = index;
    this.request = request;
    this.grpcMethod = export.getFullMethodName();
  }

  RecordRows rows(
      AnyValues values, long arrivalNanos, BufferAllocator allocator, Consumer<FramePayload> sink) {
    return switch (this) {
      case LOGS -> new LogColumns(values, new EventEncoder(allocator, sink), arrivalNanos);
      case TRACES -> new SpanDocuments(values, new DocumentEncoder(allocator, sink), arrivalNanos);
    };
  }

  /** A message without refused records is a warning, on which no client sends anything again. */
  Message answer(long refused, String message) {
    return switch (this) {
      case LOGS -> {
        ExportLogsServiceResponse.Builder answer = ExportLogsServiceResponse.newBuilder();
        if (!message.isEmpty()) {
          answer.getPartialSuccessBuilder().setRejectedLogRecords(refused).setErrorMessage(message);
        }
        yield answer.build();
      }
      case TRACES -> {
        ExportTraceServiceResponse.Builder answer = ExportTraceServiceResponse.newBuilder();
        if (!message.isEmpty()) {
          answer.getPartialSuccessBuilder().setRejectedSpans(refused).setErrorMessage(message);
        }
        yield answer.build();
      }
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
