package org.siglake.otlp;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.ingest.CommitMode;
import org.siglake.ingest.IngestService;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.PendingRows;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.redact.Redactor;
import org.siglake.mapping.Access;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;

/** Stores the records of OTLP exports, whatever brought them. Thread-safe. */
@RoleComponent(Roles.INGEST)
record OtlpIngest(
    IngestService service,
    TextRepair repair,
    Redactor redactor,
    IngestSettings settings,
    BufferAllocator allocator) {

  /** What a request's headers say, over HTTP or gRPC. */
  record Export(Signal signal, Access access, CommitMode mode, @Nullable String idempotencyKey) {
    Export {
      access.require(signal.index);
    }
  }

  Message protobuf(Export export, InputStream body) {
    try (PendingRows pending = service.begin(export.access.tenant())) {
      return protobuf(export, body, pending);
    }
  }

  /** For a request that had begun before its body could be read. */
  Message protobuf(Export export, InputStream body, PendingRows pending) {
    InputStream metered =
        pending.metered(pending.identify(export.idempotencyKey, body), settings.maxDocumentBytes());
    return ingest(export, CodedInputStream.newInstance(metered), pending);
  }

  Message json(Export export, InputStream body) {
    try (PendingRows pending = service.begin(export.access.tenant())) {
      InputStream json = pending.identify(export.idempotencyKey, body);
      return ingest(
          export,
          JsonTranscoder.transcode(json, export.signal.request, pending::reserve, redactor),
          pending);
    }
  }

  private Message ingest(Export export, CodedInputStream body, PendingRows pending) {
    ExportReader.Refusals refusals = read(export.signal, export.access.tenant(), body, pending);
    String warning = service.store(pending, export.mode).warning().orElse("");
    return export.signal.answer(refusals.count(), (refusals.reason() + " " + warning).strip());
  }

  private ExportReader.Refusals read(
      Signal signal, TenantId tenant, CodedInputStream body, PendingRows pending) {
    Lane lane = new Lane(tenant, signal.index);
    AnyValues values = new AnyValues(repair, redactor, settings.maxDocumentDepth());
    try (RecordRows rows =
        signal.rows(values, pending.arrivalNanos(), allocator, frame -> pending.add(lane, frame))) {
      ExportReader.Refusals refusals =
          new ExportReader(rows, pending::reserve, settings.maxDocumentBytes().toBytes())
              .read(body);
      rows.flush();
      return refusals;
    } catch (IOException e) {
      throw ErrorCode.INVALID_INPUT.error(
          e, "The body is not an OTLP %s export: %s", signal, e.getMessage());
    }
  }
}
