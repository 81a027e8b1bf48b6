package org.siglake.retention.erasure;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.Failures;
import org.siglake.freshness.StoredTable;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.sql.RowFilter;
import org.siglake.sql.RowFinder;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds what the system tables hold of the rows that a filter chooses. Thread-safe. */
@RoleComponent({Roles.QUERY, Roles.COMPACTOR})
public record CopySearches(Tables tables, TableFiles files, RowFinder finder) {
  private static final Logger LOG = LoggerFactory.getLogger(CopySearches.class);

  /** The documents that the table has refused so far, and that would match as its rows. */
  public RowSearch rejectedDocuments(TableState table, RowFilter filter) {
    return new RejectSearch(
        table.id(),
        filter.now(),
        (documents, allocator) ->
            finder.amongDocuments(withoutFiles(table), documents, filter, allocator));
  }

  /** The rows of {@code query_audit} so far that quote a value of the filter, if it names any. */
  public Optional<RowSearch> auditRows(TableState table, RowFilter filter) {
    return finder
        .quoting(withoutFiles(table), filter, List.of("query", "error"))
        .map(quotes -> new RowSearch.Matching(finder, quotes));
  }

  /** How many committed rows of a system table a search finds. */
  public long count(TenantId tenant, IndexId systemTable, RowSearch search) throws IOException {
    Optional<TableState> table = tables.load(tenant, systemTable);
    long rows = 0;
    if (table.isPresent()) {
      StoredTable stored = new StoredTable(table.get(), files.list(table.get()), files);
      for (DataFile file : search.candidates(stored)) {
        rows += search.positions(stored, file).getLongCardinality();
      }
    }
    return rows;
  }

  /**
   * Null for a filter on {@code query_audit} itself, and if that cannot be read: its damage must
   * not keep the rows of other tables from being deleted.
   */
  public @Nullable Long countAuditRows(TableState table, RowFilter filter) {
    if (table.id().equals(IndexId.QUERY_AUDIT)) {
      return null;
    }
    try {
      Optional<RowSearch> search = auditRows(table, filter);
      return search.isEmpty() ? 0 : count(table.tenant(), IndexId.QUERY_AUDIT, search.get());
    } catch (IOException | RuntimeException e) {
      Failures.log(LOG, "Cannot count the audit rows of a delete task on " + table.lane(), e);
      return null;
    }
  }

  private StoredTable withoutFiles(TableState table) {
    return new StoredTable(table, List.of(), files);
  }
}
