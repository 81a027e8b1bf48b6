package org.siglake.ingest.bulk;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.request.CommitMode;
import org.siglake.ingest.request.Intake;
import org.siglake.ingest.request.PendingRows;
import org.siglake.ingest.request.TextRepair;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Stores the documents of Elasticsearch requests. Thread-safe. */
@Component
@Profile(Roles.INGEST)
final class BulkIngest {
  private final Intake intake;
  private final TextRepair repair;
  private final IngestSettings settings;
  private final BufferAllocator allocator;
  private final BulkJson json;

  BulkIngest(Intake intake, TextRepair repair, IngestSettings settings, BufferAllocator allocator) {
    this.intake = intake;
    this.repair = repair;
    this.settings = settings;
    this.allocator = allocator;
    this.json = new BulkJson(settings.maxDocumentDepth());
  }

  /** Returns one item for each action, in order. */
  List<BulkItem> ingest(
      TenantId tenant, @Nullable String defaultIndex, InputStream body, CommitMode mode)
      throws IOException {
    try (PendingRows pending = intake.begin(tenant);
        BulkRequest request = new BulkRequest(json, repair, settings, allocator, pending)) {
      List<BulkItem> items =
          request.read(pending.metered(body, settings.maxDocumentBytes()), tenant, defaultIndex);
      Map<Lane, SiglakeException> refusals = intake.write(pending, mode);
      if (!refusals.isEmpty()) {
        items.replaceAll(
            item -> {
              SiglakeException refusal = refusals.get(item.lane());
              return refusal == null ? item : item.failed(ElasticError.of(refusal));
            });
      }
      return items;
    }
  }

  /** Takes a body that is one document, as if it had followed this action in a bulk request. */
  BulkItem ingestOne(TenantId tenant, BulkJson.Action action, InputStream body, CommitMode mode)
      throws IOException {
    try (PendingRows pending = intake.begin(tenant);
        BulkRequest request = new BulkRequest(json, repair, settings, allocator, pending)) {
      BulkItem item =
          request.readOne(
              pending.metered(body, settings.maxDocumentBytes()),
              BulkItem.of(tenant, action, null));
      // With one lane, a refusal is thrown and not returned.
      intake.write(pending, mode);
      return item;
    }
  }
}
