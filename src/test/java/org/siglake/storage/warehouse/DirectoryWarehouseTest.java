package org.siglake.storage.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.storage.LocalDisk;

class DirectoryWarehouseTest extends WarehouseContract {
  @TempDir Path directory;
  private Warehouse warehouse;

  @BeforeEach
  void open() throws IOException {
    Path real = Files.createDirectory(directory.resolve("real"));
    warehouse =
        new Warehouse(new LocalDisk(), Files.createSymbolicLink(directory.resolve("link"), real));
  }

  @Override
  Warehouse warehouse() {
    return warehouse;
  }

  @Test
  void neitherListsNorDeletesWhatALinkLeadsTo() throws IOException {
    Path elsewhere = Files.createDirectory(directory.resolve("elsewhere"));
    Path precious = Files.writeString(elsewhere.resolve("precious"), "x");
    WarehouseKey table = Warehouse.tableKey(warehouse.createTableLocation("acme", "logs"));
    Files.createSymbolicLink(directory.resolve("real/acme/logs/data/link"), elsewhere);

    assertThat(warehouse.list(table)).isEmpty();
    warehouse.deleteTable(table);

    assertThat(precious).exists();
    assertThat(directory.resolve("real/acme/logs")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/a", "/w/acme/logs/data/day=1/a", "/w/acme/../data/a"})
  void refusesALocationThatNoTableOfOursHas(String location) {
    assertThatIllegalArgumentException().isThrownBy(() -> Warehouse.fileKey(location));
  }
}
