package org.siglake.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.TableWriter;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Commands;
import org.siglake.testing.Frames;
import org.siglake.testing.TestServer;
import org.siglake.testing.TestSettings;

class MigrationTest {
  @Test
  void aTableFromBeforeAttributesReadsNullThere(@TempDir Path directory) throws IOException {
    try (HikariDataSource database =
        CatalogDatabase.open(new LocalDisk(), directory.resolve("catalog.db"))) {
      Warehouse warehouse = new Warehouse(new LocalDisk(), directory.resolve("warehouse"));
      IndexConfig events = BuiltInTables.EVENTS;
      Schema old = new Schema(TableSchemas.schema(events).columns().subList(0, 7));
      new CatalogEntries(database, warehouse)
          .iceberg()
          .buildTable(CatalogEntries.identifier(TenantId.DEFAULT, IndexId.EVENTS), old)
          .withLocation(warehouse.createTableLocation("default", "events-old"))
          .withPartitionSpec(TableSchemas.partitioning(old, events.docMapping()))
          .withSortOrder(TableSchemas.order(old, events.docMapping()))
          .withProperties(TableState.initialProperties(events))
          .create();
      Tables tables = new Tables(database, warehouse);
      TableWriter tableWriter =
          new TableWriter(
              tables,
              warehouse,
              TestSettings.of(TableSettings.class),
              new MemoryBudget(MemoryBudget.MINIMUM),
              Clock.systemUTC());
      TableState table = tables.load(TenantId.DEFAULT, IndexId.EVENTS).orElseThrow();
      try (BufferAllocator allocator = new RootAllocator();
          DataFileWriter writer = tableWriter.newDataFileWriter(table)) {
        RowMapper mapper = new RowMapper(events.docMapping(), new MappingSettings(false));
        writer.add(mapper.map(Frames.of(List.of("{\"message\":\"old\"}")), allocator).columns());
        tableWriter.append(table, new Append(writer.flush(), Map.of(), Map.of(), Map.of()));
      }
    }
    List<String> migrate = List.of("migrate-schema", "--data-dir=" + directory);

    assertThat(Commands.run(migrate)).contains("default/events: added attributes");
    assertThat(Commands.run(migrate)).contains("no column to add");

    try (TestServer server = TestServer.start(directory)) {
      server.bulkCommitted("events", List.of("{\"message\":\"new\",\"a\":1}"));
      assertThat(server.column("SELECT attributes FROM events ORDER BY raw"))
          .containsExactly("{\"a\":1}", null);
    }
  }
}
