package org.siglake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A copy of a data directory whose catalog was taken before its WAL. */
class OldCatalogTest {
  private static final String COUNT = "SELECT count(*) AS n FROM events";

  @TempDir Path directory;

  @Test
  void serverReplaysWhatTheWalHasAndRefusesToStartWithoutTheRest() throws IOException {
    try (ManualServer server = ManualServer.start(directory)) {
      server.commit("events", "{}");
    }
    Path catalog = directory.resolve("catalog.db");
    byte[] old = Files.readAllBytes(catalog);
    try (ManualServer server = ManualServer.start(directory)) {
      server.commit("events", "{}", "{}");
    }

    Files.write(catalog, old);
    try (ManualServer server = ManualServer.start(directory)) {
      assertThat(server.number(COUNT)).isEqualTo(3);
      server.cleanUpAfter(Duration.ofMinutes(2));
      server.drain();
      server.cleanUpAfter(Duration.ofMinutes(2));
      assertThat(FileTree.files(directory, ".wal")).isEmpty();
      assertThat(server.number(COUNT)).isEqualTo(3);
      server.commit("events", "{}", "{}", "{}", "{}");
    }

    Files.write(catalog, old);
    assertThatThrownBy(() -> ManualServer.start(directory))
        .hasMessageContainingAll("older than the WAL", "default/events", "--accept-lost-rows");
    try (ManualServer server = ManualServer.start(directory, "--accept-lost-rows")) {
      JsonNode answer = server.sql(COUNT);
      assertThat(answer.at("/rows/0/n").asInt()).isEqualTo(5);
      assertThat(answer.at("/cost/warnings/0").asString()).contains("Rows are lost", "older");
    }
  }

  @Test
  void warehouseAloneShowsThatRowsAreLostOrThatErasedOnesWouldComeBack() throws IOException {
    Path catalog = directory.resolve("catalog.db");
    try (ManualServer server = ManualServer.start(directory)) {
      server.commit("events", "{}");
      server.commit("fluentd", "{\"message\":\"secret\"}");
    }
    byte[] old = Files.readAllBytes(catalog);
    try (ManualServer server = ManualServer.start(directory)) {
      server.commit("events", "{}");
      String task = "{\"index_id\":\"fluentd\",\"predicate_sql\":\"raw = 'secret'\"}";
      expect(201, server.postQuery("/api/v1/delete-tasks", task));
      assertThat(server.bean(DeleteRunner.class).runAll()).isTrue();
    }
    FileSystemUtils.deleteRecursively(directory.resolve("wal/lanes"));
    Files.write(catalog, old);

    assertThatThrownBy(() -> ManualServer.start(directory))
        .hasMessageContainingAll("default/events lacks the rows", "erased from default/fluentd");
    ManualServer.start(directory, "--accept-lost-rows").close();
    try (ManualServer server = ManualServer.start(directory)) {
      assertThat(server.sql(COUNT).at("/cost/warnings/0").asString()).contains("Rows are lost");
    }
  }
}
