package org.siglake.ingest.otlp;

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
import org.siglake.mapping.DocumentRows;
import org.siglake.mapping.EncodedRows;
import org.siglake.mapping.EventRows;
import org.siglake.mapping.IndexId;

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
      AnyValues values, long arrivalNanos, BufferAllocator allocator, Consumer<EncodedRows> sink) {
    return switch (this) {
      case LOGS -> new LogColumns(values, new EventRows(allocator, sink), arrivalNanos);
      case TRACES -> new SpanDocuments(values, new DocumentRows(allocator, sink), arrivalNanos);
    };
  }

  Message answer(ExportReader.Refusals refusals) {
    return switch (this) {
      case LOGS -> {
        ExportLogsServiceResponse.Builder answer = ExportLogsServiceResponse.newBuilder();
        if (refusals.count() > 0) {
          answer
              .getPartialSuccessBuilder()
              .setRejectedLogRecords(refusals.count())
              .setErrorMessage(refusals.reason());
        }
        yield answer.build();
      }
      case TRACES -> {
        ExportTraceServiceResponse.Builder answer = ExportTraceServiceResponse.newBuilder();
        if (refusals.count() > 0) {
          answer
              .getPartialSuccessBuilder()
              .setRejectedSpans(refusals.count())
              .setErrorMessage(refusals.reason());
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
