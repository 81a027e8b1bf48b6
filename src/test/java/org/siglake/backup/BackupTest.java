package org.siglake.backup;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.ObjectStore;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.table.Tables;
import org.siglake.testing.Api;
import org.siglake.testing.Commands;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import org.siglake.wal.Frontier;
import org.siglake.wal.Wal;
import org.springframework.util.FileSystemUtils;

class BackupTest {
  @TempDir Path directory;

  @Test
  @Tag("services")
  void backupUnderLoadRestoresElsewhereWithItsRowsAndWhatWasSaved() throws IOException {
    int rows;
    try (TestServer server = TestServer.start(place("data"), "--merge-quiet-secs=1");
        Load load = new Load(server)) {
      Api api = new Api(server, "any");
      api.put("saved-searches/kept", Map.of("name", "Kept", "index", "events"));
      api.bulk("/waiting/_bulk", List.of(Map.of("message", "no index yet")));
      load.acknowledged();
      backUp();
      rows = load.acknowledged();
      backUp("--keep=1");
    }
    FileSystemUtils.deleteRecursively(place("data"));

    assertThat(Commands.run(restore("--dry-run")).lines()).hasSize(2);
    Commands.run(restore());

    assertThat(Commands.run(List.of("check", "--data-dir=" + place("restored"))))
        .contains("Problems: 0");
    try (TestServer server = TestServer.start(place("restored"))) {
      Api api = new Api(server, "any");
      Load.assertHas(server, rows);
      assertThat(api.get("saved-searches/kept").get("name").asString()).isEqualTo("Kept");
      server.createIndex("{\"index_id\": \"waiting\"}");
      assertThat(server.column("SELECT raw FROM waiting")).containsExactly("no index yet");
      assertThat(api.get("/iceberg/v1/namespaces/default/tables/events").toString())
          .contains(place("restored").toString())
          .doesNotContain(place("data") + "/");
    }
    assertThat(Commands.attempt(restore()).err()).contains("these are not empty");
  }

  @Test
  void secondBackupAddsNothingAndADamagedOneIsNeverRestored() throws IOException {
    try (TestServer server = TestServer.start(place("data"))) {
      server.bulkCommitted("events", List.of("{\"message\": \"one\"}"));
    }
    assertThat(Commands.attempt(restore()).err()).contains("holds no backup");
    backUp();
    assertThat(backUp()).contains("of which 0 bytes are new");
    Path largest;
    try (Stream<Path> objects = Files.list(place("backups/objects"))) {
      largest = objects.max(comparingLong(object -> object.toFile().length())).orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(largest);
    bytes[bytes.length / 2] ^= 1;
    Files.write(largest, bytes);

    assertThat(Commands.attempt(restore("--dry-run")).err())
        .contains(largest + " is missing or damaged");
    assertThat(Commands.attempt(restore()).status()).isOne();
    assertThatThrownBy(() -> TestServer.start(place("restored")))
        .hasMessageContaining("has not finished");
    assertThat(Commands.attempt(List.of("check", "--data-dir=" + place("restored"))).err())
        .contains("has not finished");
    assertThat(Commands.attempt(restore("--backup=yesterday")).err())
        .contains("has no backup \"yesterday\"");

    Files.delete(largest);
    backUp();
    assertThat(Commands.run(restore("--dry-run"))).contains("Verified");
  }

  @Test
  void segmentsThatAreDeletedBeforeTheyAreCopiedEndTheAttempt() throws IOException {
    try (ManualServer server = ManualServer.start(place("data"));
        Repository repository =
            new Repository(
                ObjectStore.open(
                    new LocalDisk(), new WarehouseAddress.Directory(place("backups"))))) {
      server.commit("events", "{\"message\": \"one\"}");
      server.drain();
      server.cleanUpAfter(Duration.ofMinutes(5));

      Copier copier = new Copier(repository, Optional.empty());
      Wal wal = server.bean(Wal.class);

      assertThatThrownBy(new WalCopy(wal, Map.of(), lane -> Frontier.START, copier)::run)
          .isInstanceOf(Overtaken.class);
      // A full disk leaves no record of them.
      FileSystemUtils.deleteRecursively(place("data/wal/lanes/default/events/released"));
      assertThatThrownBy(
              new WalCopy(wal, Map.of(), server.bean(Tables.class)::frontier, copier)::run)
          .isInstanceOf(Overtaken.class);
    }
  }

  @Test
  void deleteTaskThatWaitsIsDoneAfterTheRestore() throws IOException {
    try (ManualServer server = ManualServer.start(place("data"))) {
      server.commit("events", "{\"message\": \"erase\"}", "{\"message\": \"keep\"}");
      server.bulk("events", List.of("{\"message\": \"erase\"}"));
      TestServer.expect(
          201,
          server.postQuery(
              "/api/v1/delete-tasks",
              "{\"index_id\": \"events\", \"predicate_sql\": \"raw = 'erase'\"}"));
      backUp();
    }
    Commands.run(restore());

    try (TestServer server = TestServer.start(place("restored"))) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> assertThat(server.column("SELECT raw FROM events")).containsExactly("keep"));
    }
  }

  @Test
  void dataOfTheFirstReleaseGivesTheSameAnswersAfterARestore() throws IOException {
    FileSystemUtils.copyRecursively(Path.of("src/test/fixtures/release-0.1"), place("data"));
    backUp();
    Commands.run(restore());

    try (ManualServer before = ManualServer.start(place("data"));
        ManualServer after = ManualServer.start(place("restored"))) {
      for (String table : List.of("\"app-logs\"", "events", "rejected_documents")) {
        String query = "SELECT *, _seq FROM " + table + " ORDER BY _seq";
        assertThat(after.sql(query).get("rows"))
            .isNotEmpty()
            .isEqualTo(before.sql(query).get("rows"));
      }
    }
  }

  @Test
  void backupOfOtherDataOrBesideAnotherIsRefusedAndDeletesNothing() throws IOException {
    for (String data : List.of("data", "other")) {
      try (ManualServer server = ManualServer.start(place(data))) {
        server.commit("events", "{}");
      }
    }
    backUp();
    List<Path> before = FileTree.files(place("backups"), "");

    assertThat(Commands.attempt(backup("other", "--keep=1")).err())
        .contains("holds the backups of other data");
    Closeable running = new LocalDisk().tryLock(place("data/wal/backup.lock")).orElseThrow();
    try (running) {
      assertThat(Commands.attempt(backup("data", "--keep=1")).err()).contains("Another backup");
    }
    assertThat(FileTree.files(place("backups"), "")).isEqualTo(before);
  }

  @Test
  void whatAFailedBackupLeftIsNotTrustedAndGoesWithKeep() throws IOException {
    try (ManualServer server = ManualServer.start(place("data"))) {
      server.commit("events", "{}");
    }
    backUp();
    FileSystemUtils.deleteRecursively(place("backups/backups"));
    for (Path object : FileTree.files(place("backups/objects"), "")) {
      Files.write(object, new byte[(int) Files.size(object)]);
    }
    Path stray = Files.createFile(place("backups/objects/" + "0".repeat(64)));
    Path foreign = Files.createFile(place("backups/objects/notes.txt"));

    backUp("--keep=1");

    assertThat(Commands.run(restore("--dry-run"))).contains("Verified");
    assertThat(stray).doesNotExist();
    assertThat(foreign).exists();
  }

  @Test
  void repairedFileIsCopiedAgainAndErasedRowsAreNot() throws IOException {
    try (ManualServer server = ManualServer.start(place("data"))) {
      server.commit("events", "{\"message\": \"erase\"}", "{\"message\": \"keep\"}");
      Path erased = FileTree.files(place("data/warehouse"), ".parquet").get(0);
      TestServer.expect(
          201,
          server.postQuery(
              "/api/v1/delete-tasks",
              "{\"index_id\": \"events\", \"predicate_sql\": \"raw = 'erase'\"}"));
      assertThat(server.bean(DeleteRunner.class).runAll()).isTrue();
      Path current =
          FileTree.files(erased.getParent(), ".parquet").stream()
              .filter(file -> !file.equals(erased))
              .findAny()
              .orElseThrow();
      byte[] good = Files.readAllBytes(current);
      Files.write(current, new byte[good.length]);
      backUp();
      Files.write(current, good);
      backUp();
      Commands.run(restore());

      assertThat(FileTree.files(place("restored"), ".parquet"))
          .map(Path::getFileName)
          .contains(current.getFileName())
          .doesNotContain(erased.getFileName());
    }
    assertThat(Commands.run(List.of("check", "--data-dir=" + place("restored"))))
        .contains("Problems: 0");
  }

  @Test
  void everyTableOfTheCatalogIsCopiedOrMeantToBeLeftOut() throws IOException {
    try (ManualServer server = ManualServer.start(place("data"))) {
      List<String> tables =
          server
              .bean(Statements.class)
              .select(
                  "SELECT name FROM sqlite_master WHERE type = 'table'", row -> row.getString(1));

      assertThat(tables)
          .filteredOn(table -> !CatalogRows.COPIED.containsKey(table))
          .isSubsetOf(
              "siglake_jobs_v1",
              "siglake_claims_v1",
              "siglake_open_queries_v1",
              "siglake_alert_states_v1",
              "siglake_alert_events_v1");
      assertThat(tables).contains(CatalogRows.WAL);
    }
  }

  private String backUp(String... more) {
    return Commands.run(backup("data", more));
  }

  private List<String> backup(String data, String... more) {
    return Stream.concat(
            Stream.of("backup", place("backups").toString(), "--data-dir=" + place(data)),
            Stream.of(more))
        .toList();
  }

  private List<String> restore(String... more) {
    return Stream.concat(
            Stream.of("restore", place("backups").toString(), "--data-dir=" + place("restored")),
            Stream.of(more))
        .toList();
  }

  private Path place(String name) {
    return directory.resolve(name);
  }
}
