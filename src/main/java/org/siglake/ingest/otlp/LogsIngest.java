package org.siglake.ingest.otlp;

import com.google.protobuf.CodedInputStream;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.request.CommitMode;
import org.siglake.ingest.request.Intake;
import org.siglake.ingest.request.PendingRows;
import org.siglake.ingest.request.TextRepair;
import org.siglake.mapping.EventRows;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Stores the records of OTLP log exports in {@code events}, whatever brought them. Thread-safe. */
@Component
@Profile(Roles.INGEST)
final class LogsIngest {
  private final Intake intake;
  private final TextRepair repair;
  private final IngestSettings settings;
  private final BufferAllocator allocator;

  LogsIngest(Intake intake, TextRepair repair, IngestSettings settings, BufferAllocator allocator) {
    this.intake = intake;
    this.repair = repair;
    this.settings = settings;
    this.allocator = allocator;
  }

  ExportLogsServiceResponse protobuf(TenantId tenant, InputStream body, CommitMode mode) {
    return ingest(tenant, pending -> CodedInputStream.newInstance(body), mode);
  }

  ExportLogsServiceResponse json(TenantId tenant, InputStream body, CommitMode mode) {
    return ingest(
        tenant,
        pending ->
            JsonTranscoder.transcode(body, ExportLogsServiceRequest.getDescriptor(), pending),
        mode);
  }

  private ExportLogsServiceResponse ingest(
      TenantId tenant, Function<PendingRows, CodedInputStream> body, CommitMode mode) {
    ExportReader.Refusals refusals;
    try (PendingRows pending = intake.begin()) {
      refusals = read(new Lane(tenant, IndexId.EVENTS), body.apply(pending), pending);
      intake.write(pending, mode);
    }
    ExportLogsServiceResponse.Builder answer = ExportLogsServiceResponse.newBuilder();
    if (refusals.count() > 0) {
      answer
          .getPartialSuccessBuilder()
          .setRejectedLogRecords(refusals.count())
          .setErrorMessage(refusals.reason());
    }
    return answer.build();
  }

  private ExportReader.Refusals read(Lane lane, CodedInputStream body, PendingRows pending) {
    try (EventRows rows = new EventRows(allocator, frame -> pending.add(lane, frame))) {
      AnyValues values = new AnyValues(repair, settings.maxDocumentDepth());
      LogColumns columns = new LogColumns(values, rows, pending.arrivalNanos());
      ExportReader.Refusals refusals =
          new ExportReader(columns, pending, settings.maxDocumentBytes().toBytes()).read(body);
      rows.flush();
      return refusals;
    } catch (IOException e) {
      throw new SiglakeException(
          ErrorCode.INVALID_INPUT, "The body is not an OTLP logs export: " + e.getMessage(), e);
    }
  }
}
