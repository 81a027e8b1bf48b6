package org.siglake.storage.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOConsumer;
import org.junit.jupiter.api.Test;

/** What every kind of warehouse must do. */
abstract class WarehouseContract {
  /** An empty warehouse, the same one throughout a test. */
  abstract Warehouse warehouse();

  @Test
  void listsATablesFilesUnderTheKeysOfTheirLocations() throws IOException {
    Instant before = Instant.now().minusSeconds(5);
    String table = warehouse().createTableLocation("acme", "logs");
    write(table + "/data/a.parquet", "12345");
    write(table + "/metadata/b.stats", "12");
    write(warehouse().createTableLocation("acme", "logs-2") + "/data/c.parquet", "1");

    List<ListedFile> files = warehouse().list(Warehouse.tableKey(table));

    assertThat(files.stream().collect(Collectors.toMap(ListedFile::key, ListedFile::bytes)))
        .isEqualTo(
            Map.of(
                Warehouse.fileKey("file:/moved/from/here/acme/logs/data/a.parquet"), 5L,
                Warehouse.fileKey(table + "/metadata/b.stats"), 2L));
    assertThat(files).allSatisfy(file -> assertThat(file.modified()).isAfter(before));
    assertThat(warehouse().store().folders(WarehouseKey.ROOT.child("acme")))
        .extracting(WarehouseKey::name)
        .containsExactlyInAnyOrder("logs", "logs-2");
  }

  @Test
  void deletesOneTableAndLeavesItsNeighbour() throws IOException {
    String table = warehouse().createTableLocation("acme", "logs");
    String neighbour = warehouse().createTableLocation("acme", "logs-2") + "/data/c.parquet";
    write(table + "/data/a.parquet", "1");
    write(neighbour, "1");

    warehouse().deleteTable(Warehouse.tableKey(table));
    warehouse().deleteTable(Warehouse.tableKey(table));

    assertThat(warehouse().list(WarehouseKey.ROOT))
        .extracting(ListedFile::key)
        .containsExactly(Warehouse.fileKey(neighbour));
    assertThatThrownBy(() -> warehouse().deleteTable(WarehouseKey.ROOT.child("acme")))
        .hasMessage("Not the folder of a table: acme");
  }

  @Test
  void writesListsAndDeletesRecords() throws IOException {
    RecordStore records = RecordStore.in(warehouse()).folder("notes");
    records.write("a", "1");
    records.write("a", "2");
    records.write("b", "3");
    records.folder("inner").write("c", "4");
    records.delete("b");
    records.delete("never");

    assertThat(records.names()).containsExactly("a");
    assertThat(records.folders()).containsExactly("inner");
    assertThat(records.read("a").orElseThrow()).asString(UTF_8).isEqualTo("2");
    assertThat(records.read("b")).isEmpty();
    assertThat(records.folder("none").names()).isEmpty();
  }

  @Test
  void replacesALargeFileWholeOrNotAtAll() throws IOException {
    RecordStore records = RecordStore.in(warehouse()).folder("results");
    byte[] bytes = new byte[3_000_000];
    new Random(1).nextBytes(bytes);
    records.writeFile("rows.csv", out -> out.write(bytes));

    IOConsumer<OutputStream> failing =
        out -> {
          out.write(new byte[1_000_000]);
          throw new IOException("cut short");
        };
    assertThatThrownBy(() -> records.writeFile("rows.csv", failing)).hasMessage("cut short");

    try (InputStream in = records.openFile("rows.csv").orElseThrow()) {
      assertThat(in.readAllBytes()).isEqualTo(bytes);
    }
    assertThat(records.files()).hasSize(1);
  }

  void write(String location, String text) throws IOException {
    try (OutputStream out = warehouse().newOutputFile(location).create()) {
      out.write(text.getBytes(UTF_8));
    }
  }
}
