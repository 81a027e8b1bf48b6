package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.compaction.Pipeline.LANE;
import static org.siglake.compaction.Pipeline.reject;
import static org.siglake.compaction.Pipeline.row;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.drain.Compactor;
import org.siglake.freshness.TableView;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.storage.LocalDisk;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.DuckDb;
import org.siglake.wal.BacklogSize;
import org.siglake.wal.Lane;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

class DrainTest extends PipelineFixture {
  private static String at(String time, int n) {
    return "{\"timestamp\":\"" + time + "\",\"n\":" + n + "}";
  }

  @Test
  void writesOneSortedFileForEachDayInOneCommit() throws IOException {
    pipeline.send(at("2026-10-02T00:00:00Z", 5), at("2026-10-01T08:00:00.000000900Z", 3));
    pipeline.send(at("2026-10-01T08:00:00.000000100Z", 2), at("1969-12-31T23:59:59.9999999Z", 1));
    pipeline.send(at("2026-10-01T23:59:59.999999999Z", 4), at("2026-10-02T00:00:00Z", 6));
    pipeline.compactor().drainAll();

    TableView view = pipeline.view(LANE.index());
    Map<LocalDate, List<String>> days = new HashMap<>();
    for (DataFile file : view.files()) {
      days.put(
          LocalDate.ofEpochDay(file.partition().get(0, Integer.class)),
          DuckDb.rows("SELECT n FROM '" + view.localPath(file) + "'"));
    }
    assertThat(days)
        .isEqualTo(
            Map.of(
                LocalDate.parse("1969-12-31"), List.of("1"),
                LocalDate.parse("2026-10-01"), List.of("2", "3", "4"),
                LocalDate.parse("2026-10-02"), List.of("5", "6")));
    assertThat(snapshots()).hasSize(1);
    assertThat(snapshots().get(0).summary().get("siglake.consumed_segments").split(","))
        .hasSize(3)
        .containsExactlyElementsOf(
            pipeline.segments("committed").stream()
                .map(path -> path.getFileName().toString())
                .toList());
  }

  @Test
  void eventsHasItsFieldIdsInTheTableAndInItsFiles() throws IOException {
    pipeline.send(new Lane(TenantId.DEFAULT, IndexId.EVENTS), "{}", "{}");
    pipeline.compactor().drainAll();

    TableMetadata events = metadata(IndexId.EVENTS);
    assertThat(events.formatVersion()).isEqualTo(2);
    assertThat(events.schema().columns())
        .map(Object::toString)
        .containsExactly(
            "1: timestamp: required timestamptz",
            "2: host: required string",
            "3: source: required string",
            "4: sourcetype: required string",
            "5: index: required string",
            "6: raw: required string",
            "7: timestamp_ns: required long",
            "8: attributes: optional string");
    assertThat(events.spec().fields())
        .map(Object::toString)
        .containsExactly("1000: timestamp_day: day(1)");
    assertThat(events.sortOrder().fields()).map(field -> field.sourceId()).containsExactly(1, 7);

    Path file = pipeline.parquetFilesOnDisk().get(0);
    assertThat(
            DuckDb.rows(
                "SELECT field_id, name FROM parquet_schema('"
                    + file
                    + "') WHERE field_id BETWEEN 1 AND 1e9"))
        .isEqualTo(
            events.schema().columns().stream().map(c -> c.fieldId() + "|" + c.name()).toList());
    assertThat(DuckDb.rows("SELECT DISTINCT compression FROM parquet_metadata('" + file + "')"))
        .containsExactly("ZSTD");
  }

  @Test
  void waitsUntilABatchIsOldEnough() throws IOException {
    Compactor compactor = pipeline.compactor();
    pipeline.send(row(1), row(2));
    pipeline.clock.advance(Pipeline.MAX_AGE.minusMillis(1));
    compactor.drainDue(LANE, 0);
    assertThat(pipeline.committed()).isEmpty();

    pipeline.clock.advance(Duration.ofMillis(1));
    compactor.drainDue(LANE, 0);
    assertThat(pipeline.committed()).containsExactly(1, 2);
  }

  @Test
  void waitsUntilABatchIsLargeEnoughAndTakesNoMore() throws IOException {
    pipeline.send(row(1), row(2));
    long bytes = BacklogSize.of(pipeline.wal, LANE).orElseThrow().bytes();
    Compactor compactor = pipeline.compactor(DataSize.ofBytes(bytes + 1));
    compactor.drainDue(LANE, 0);
    assertThat(pipeline.committed()).isEmpty();

    pipeline.send(row(3), row(4));
    pipeline.send(row(5), row(6));
    compactor.drainDue(LANE, 0);
    assertThat(pipeline.committed()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void holdsTheRowsOfAnUnknownIndexUntilItIsCreated() throws IOException {
    Lane later = new Lane(TenantId.DEFAULT, new IndexId("later"));
    pipeline.send(later, row(1), row(2));
    Compactor compactor = pipeline.compactor();
    compactor.drainAll();
    compactor.drainAll();
    assertThat(pipeline.metrics.counter("siglake.compactor.index.unresolved").count()).isEqualTo(2);

    pipeline.management.create(
        TenantId.DEFAULT, new IndexConfig(later.index(), Pipeline.CONFIG.docMapping(), null, null));
    compactor.drainAll();
    assertThat(Pipeline.committed(pipeline.view(later.index()), "n")).containsExactly("1", "2");
  }

  @Test
  void commitsABatchOfNothingButRejects() throws IOException {
    pipeline.send(reject(1), "{\"n\":\"many\"}");
    assertThat(pipeline.visible()).isEmpty();
    assertThat(pipeline.compactor().drainAll()).isTrue();

    assertThat(
            Pipeline.committed(
                pipeline.view(IndexId.REJECTED_DOCUMENTS), "index_id, reason, document"))
        .containsExactly(
            "app|The required field \"n\" is missing or null.|{\"m\":1}",
            "app|The value of the required field \"n\" does not convert to long.|{\"n\":\"many\"}");
    assertThat(pipeline.segments("committed")).hasSize(1);
  }

  @Test
  void fullDiskLeavesNoHalfWrittenFileAndTheNextDrainCommits() throws IOException {
    pipeline.send(row(1), row(2));
    disk.inject(
        (operation, path) -> {
          if (operation.equals("write")) {
            throw new IOException("No space left on device");
          }
        });
    assertThat(pipeline.compactor().drainAll()).isFalse();
    assertThat(pipeline.parquetFilesOnDisk()).isEmpty();

    disk.heal();
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactly(1, 2);
  }

  @Test
  void tenantsThatDifferOnlyInCaseKeepTheirOwnRows() throws IOException {
    List<TenantId> tenants = List.of(new TenantId("Acme"), new TenantId("acme"));
    for (TenantId tenant : tenants) {
      String document = "{\"message\":\"" + tenant + "\"}";
      pipeline.send(new Lane(tenant, IndexId.EVENTS), document, document);
    }
    pipeline.compactor().drainAll();

    for (TenantId tenant : tenants) {
      assertThat(
              Pipeline.committed(pipeline.views.open(tenant, IndexId.EVENTS).orElseThrow(), "raw"))
          .containsExactly(tenant.value(), tenant.value());
    }
    assertThat(tenants.get(0).directoryName())
        .isNotEqualToIgnoringCase(tenants.get(1).directoryName());
  }

  @Test
  void copyOfADataDirectoryReadsAndWritesItsOwnFiles(@TempDir Path copy) throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.compactor().drainAll();
    pipeline.close();
    FileSystemUtils.copyRecursively(directory, copy);
    FileSystemUtils.deleteRecursively(pipeline.warehouse.localDirectory());

    try (Pipeline moved = new Pipeline(copy, new LocalDisk())) {
      moved.send(row(3), row(4));
      moved.compactor().drainAll();
      assertThat(moved.committed()).containsExactlyInAnyOrder(1, 2, 3, 4);
      moved.writer.close();
    }
    assertThat(pipeline.warehouse.localDirectory()).doesNotExist();
  }
}
