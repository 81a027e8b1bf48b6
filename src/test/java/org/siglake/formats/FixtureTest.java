package org.siglake.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import org.springframework.util.FileSystemUtils;

/** Opens the data directories that releases wrote. Every later release must pass this unchanged. */
class FixtureTest {
  static final Path FIXTURE = Path.of("src/test/fixtures/release-0.1");

  static final String KEYED =
      "{\"create\":{\"_id\":\"once\"}}\n{\"@timestamp\":\"2026-10-01T08:00:01Z\",\"message\":\"WARN keyed\"}\n";

  @ParameterizedTest
  @ValueSource(strings = {"release-0.1", "release-0.2"})
  void readsItAndCarriesOnWhereItStopped(String release, @TempDir Path copy) throws IOException {
    FileSystemUtils.copyRecursively(FIXTURE.resolveSibling(release), copy);
    try (ManualServer server = ManualServer.start(copy)) {
      String numbers = "SELECT n FROM \"app-logs\" ORDER BY n";
      assertThat(server.column(numbers)).containsExactly("1", "3", "4", "5", "6", "7");
      assertThat(server.sql("SELECT * FROM \"app-logs\" WHERE search('r3')").get("rows"))
          .isEqualTo(
              TestServer.JSON.readTree(
                  """
                  [{"timestamp": "2026-10-01T08:00:03.000000Z", "n": 3, "message": "request r3 done",
                    "level": "info", "ratio": 0.5, "ok": true, "body": "AAE=", "extra": "{\\"a\\":[1]}",
                    "attributes": "{\\"user\\":\\"u3\\"}"}]"""));
      assertThat(server.column("SELECT zone FROM events WHERE search('disk')"))
          .containsExactly("a");
      assertThat(server.column("SELECT document FROM rejected_documents"))
          .containsExactly("{\"message\":\"lacks n\"}");
      assertThat(server.column("SELECT query FROM query_audit")).contains("SELECT 'audited'");
      assertThat(server.bean(DroppedTables.class).list(tenant -> true)).hasSize(1);

      server.commit("app-old", "{\"n\":8}");
      assertThat(server.bean(DeleteRunner.class).runAll()).isTrue();
      server.cleanUpAfter(Duration.ofDays(1));

      assertThat(server.column(numbers)).containsExactly("1", "3", "4", "5", "7");
      assertThat(server.column("SELECT n FROM \"app-old\"")).containsExactly("8");
      assertThat(
              expect(200, TestServer.get(server.queryUrl() + "/api/v1/delete-tasks"))
                  .findValuesAsString("state"))
          .containsExactly("done", "done");
    }
  }

  @Test
  void readsWhatTheSecondReleaseAdded(@TempDir Path copy) throws IOException {
    FileSystemUtils.copyRecursively(FIXTURE.resolveSibling("release-0.2"), copy);
    try (ManualServer server = ManualServer.start(copy)) {
      String api = server.queryUrl() + "/api/v1/";
      assertThat(server.column("SELECT detected_level FROM events WHERE search('keyed')"))
          .containsExactly("warn");
      assertThat(server.column("SELECT n FROM \"app-logs\" ORDER BY _seq DESC"))
          .containsExactly("7", "6", "5", "4", "3", "1");
      assertThat(
              expect(200, TestServer.get(api + "saved-searches/errors")).get("search").asString())
          .isEqualTo("level:error");
      assertThat(expect(200, TestServer.get(api + "alert-rules/disks")).get("every").asString())
          .isEqualTo("1m");
      assertThat(TestServer.get(api + "changes").body()).contains("app-old");
    }
  }
}
