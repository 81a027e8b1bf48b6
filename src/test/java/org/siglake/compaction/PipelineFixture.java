package org.siglake.compaction;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.ForgetfulDisk;

/** A pipeline with its index, new for each test. */
public abstract class PipelineFixture {
  @TempDir Path directory;
  ForgetfulDisk disk;
  public Pipeline pipeline;

  @BeforeEach
  void start() throws IOException {
    disk = new ForgetfulDisk(directory.resolve("files"));
    pipeline = new Pipeline(directory, disk);
    pipeline.management.create(TenantId.DEFAULT, Pipeline.CONFIG);
    pipeline.indexes.find(TenantId.DEFAULT, IndexId.REJECTED_DOCUMENTS);
  }

  @AfterEach
  void stop() throws IOException {
    pipeline.close();
    disk.kill();
  }

  /** Another process on the same WAL, warehouse and catalog. */
  Pipeline rival() throws IOException {
    return new Pipeline(directory, disk);
  }

  List<Snapshot> snapshots() {
    return metadata(Pipeline.LANE.index()).snapshots();
  }

  /** As another engine reads it: through Iceberg's stock catalog. */
  TableMetadata metadata(IndexId index) {
    try (JdbcCatalog catalog = new JdbcCatalog(properties -> pipeline.warehouse, null, false)) {
      String uri = "jdbc:sqlite:" + directory.resolve("catalog.db");
      catalog.initialize("siglake", Map.of("uri", uri, "warehouse", "unused"));
      BaseTable table = (BaseTable) catalog.loadTable(TableIdentifier.of("default", index.value()));
      return table.operations().current();
    }
  }
}
