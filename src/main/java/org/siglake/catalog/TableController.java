package org.siglake.catalog;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexConfig;
import org.siglake.table.TableSize;
import org.springframework.web.bind.annotation.GetMapping;

@ServedOn(Port.QUERY)
@Tag(name = "Indexes")
record TableController(Indexes indexes) {
  record TableSummary(IndexConfig config, TableSize committed) {}

  @GetMapping("/api/v1/tables")
  @Operation(summary = "List every table, the built-in ones too, with its config and its size")
  List<TableSummary> listTables(Access access) {
    return indexes.tableNames(access.tenant()).stream()
        .filter(access::allows)
        .flatMap(name -> indexes.find(access.tenant(), name).stream())
        .map(table -> new TableSummary(table.config(), TableSize.of(table)))
        .toList();
  }
}
