package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.siglake.retention.StoredText;
import org.siglake.retention.UpkeepFixture;
import org.siglake.testing.Damage;
import org.siglake.testing.FileTree;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** An index for each test, and the ways to make and run its delete tasks. */
abstract class DeleteFixture extends UpkeepFixture {
  static final String TASKS = "/api/v1/delete-tasks";

  @BeforeEach
  void create() {
    createIndex();
  }

  static String document(int n, String key, Object value) {
    return TestServer.JSON.writeValueAsString(Map.of("n", n, key, value));
  }

  static Path recordOf(String id) {
    return directory.resolve("warehouse/_siglake/delete-tasks/default/" + id + ".json");
  }

  Path lane() {
    return directory.resolve("wal/lanes/default/" + index);
  }

  /** Commits a row from a segment whose next frame is damaged, and returns the segment's copy. */
  Path damagedCopy(String message) throws IOException {
    server.bulk(index, List.of(document(1, "message", message)));
    server.bulk(index, List.of(row(2)));
    server.seal();
    Path segment = FileTree.files(lane().resolve("sealed"), ".wal").get(0);
    Damage.flipBit(segment, Files.size(segment) - 9, 0);
    server.drain();
    Path copy = lane().resolve("damaged").resolve(segment.getFileName());
    assertThat(StoredText.of(copy)).contains(message);
    return copy;
  }

  JsonNode dryRun(String predicate) {
    return expect(
        200, post(Map.of("index_id", index, "predicate_sql", predicate, "dry_run", true)));
  }

  static List<Path> filesThatHold(String text) throws IOException {
    List<Path> holders = new ArrayList<>();
    for (Path file : FileTree.files(directory.toRealPath(), "")) {
      try {
        // To close a descriptor of a locked file would release this process's lock on it.
        if (!file.toString().endsWith(".lock") && StoredText.of(file).contains(text)) {
          holders.add(file);
        }
      } catch (NoSuchFileException movedByTheServer) {
        return filesThatHold(text);
      }
    }
    return holders;
  }

  void runTasks() {
    assertThat(server.fresh(DeleteRunner.class).runAll()).isTrue();
  }

  String submit(String predicate) {
    return submit(index, predicate);
  }

  static String submit(String table, String predicate) {
    JsonNode task = expect(201, post(Map.of("index_id", table, "predicate_sql", predicate)));
    assertThat(task.get("state").asString()).isEqualTo("pending");
    return task.get("task_id").asString();
  }

  static HttpResponse<String> post(Map<String, Object> request) {
    return server.postQuery(TASKS, TestServer.JSON.writeValueAsString(request));
  }

  static JsonNode task(String id) {
    return expect(200, TestServer.get(server.queryUrl() + TASKS + "/" + id));
  }

  static void assertDone(String id, int rows, int files) {
    JsonNode task = task(id);
    assertThat(task.get("state").asString()).as(task::toString).isEqualTo("done");
    assertThat(task.get("rows_deleted").asInt()).isEqualTo(rows);
    assertThat(task.get("files_rewritten").asInt()).isEqualTo(files);
  }
}
