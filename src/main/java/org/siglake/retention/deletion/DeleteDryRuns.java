package org.siglake.retention.deletion;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.erasure.CopySearches;
import org.siglake.sql.RowFilter;
import org.siglake.sql.RowFinder;
import org.siglake.storage.Pin;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Wal;

/** Counts what a delete task would delete now. Thread-safe. */
@RoleComponent(Roles.QUERY)
record DeleteDryRuns(
    DeleteTargets targets, TableViews views, RowFinder finder, CopySearches copies, Wal wal) {

  /**
   * The counts.
   *
   * @param startTs as it was read, and {@code endTs} likewise
   * @param rowsMatched committed or not
   * @param warnings of rows that could not be counted, of fields that no row has, and of what else
   *     goes
   */
  @Schema(name = "DeleteDryRun")
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Result(
      boolean dryRun,
      String indexId,
      @Nullable Instant startTs,
      @Nullable Instant endTs,
      long rowsMatched,
      long rejectedDocumentsMatched,
      @Nullable Long auditRows,
      List<Index> indexes,
      List<String> warnings) {}

  @Schema(name = "DeleteDryRunIndex")
  record Index(IndexId indexId, long rowsMatched) {}

  Result count(TenantId tenant, DeleteRequest request) throws IOException {
    List<DeleteTargets.Target> all = targets.of(tenant, request);
    try {
      return count(tenant, request, all);
    } catch (SiglakeException e) {
      // The engine's error quotes the row, which a caller who may only manage must not read.
      throw e.code() == ErrorCode.INVALID_INPUT
          ? SiglakeException.invalid(
              "The predicate fails on a row or a rejected document, as a CAST may. Use TRY_CAST, or"
                  + " run it as a query to see the value.")
          : e;
    }
  }

  private Result count(TenantId tenant, DeleteRequest request, List<DeleteTargets.Target> all)
      throws IOException {
    List<Index> indexes = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    long rejected = 0;
    for (DeleteTargets.Target target : all) {
      TableState table = target.table();
      RowFilter filter = target.task().filter();
      Optional<TableView> view = views.open(tenant, table.id());
      if (view.isPresent()) {
        indexes.add(new Index(table.id(), count(view.get(), filter, warnings)));
        warnings.addAll(view.get().completeness().warnings());
      }
      int setAside = wal.damaged().list(table.lane()).size();
      if (setAside > 0) {
        warnings.add(
            "The task also deletes the %d damaged segment(s) that are set aside for \"%s\"."
                .formatted(setAside, table.id()));
      }
      rejected +=
          copies.count(tenant, IndexId.REJECTED_DOCUMENTS, copies.rejectedDocuments(table, filter));
    }
    DeleteTask first = all.get(0).task();
    return new Result(
        /* dryRun= */ true,
        request.indexId(),
        first.startTs(),
        first.endTs(),
        indexes.stream().mapToLong(Index::rowsMatched).sum(),
        rejected,
        copies.countAuditRows(all.get(0).table(), first.filter()),
        indexes,
        warnings);
  }

  private long count(TableView view, RowFilter filter, List<String> warnings) {
    try (Pin unused = view.hold()) {
      List<String> gaps = view.completeness().gaps();
      if (!gaps.isEmpty()) {
        throw ErrorCode.INCOMPLETE.error(
            "The count would lack acknowledged rows, so try again later. " + gaps.get(0));
      }
      finder.warnings(view, filter).forEach(warning -> warnings.add(view.id() + ": " + warning));
      return finder.count(view, filter);
    }
  }
}
