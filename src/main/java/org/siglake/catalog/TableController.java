package org.siglake.catalog;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.IndexConfig;
import org.siglake.table.TableSize;
import org.siglake.tenancy.TenantId;
import org.springframework.web.bind.annotation.GetMapping;

@ServedOn(Port.QUERY)
@Tag(name = "Indexes")
record TableController(Indexes indexes) {
  record TableSummary(IndexConfig config, TableSize committed) {}

  @GetMapping("/api/v1/tables")
  @Operation(summary = "List every table, the built-in ones too, with its config and its size")
  List<TableSummary> listTables(TenantId tenant) {
    return indexes.tableNames(tenant).stream()
        .flatMap(name -> indexes.find(tenant, name).stream())
        .map(table -> new TableSummary(table.config(), TableSize.of(table)))
        .toList();
  }
}
