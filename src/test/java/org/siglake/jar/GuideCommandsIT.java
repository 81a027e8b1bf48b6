package org.siglake.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * Types the commands of Siglake's published guide to user indexes into a shell, with nothing
 * changed but the ports. It needs bash, curl and jq, and the guide's text in the file that
 * SIGLAKE_GUIDE names.
 */
@EnabledIfEnvironmentVariable(
    named = "SIGLAKE_GUIDE",
    matches = ".+",
    disabledReason = "SIGLAKE_GUIDE must name the text of Siglake's guide to user indexes")
class GuideCommandsIT {
  @TempDir Path directory;
  private JarServer server;
  private Iterator<String> commands;

  @Test
  void everyCommandGivesWhatTheGuideSays() throws IOException {
    commands =
        Stream.of(Files.readString(Path.of(System.getenv("SIGLAKE_GUIDE"))).split("\n\n"))
            .filter(paragraph -> paragraph.matches("(?s)(curl |printf |INDEX=).*"))
            .iterator();
    try (JarServer started = JarServer.launch(directory, "serve")) {
      server = started;
      createAndWrite();
      useATemplate();
      updateAndDelete();
      assertThat(commands).isExhausted();
    }
  }

  private void createAndWrite() throws IOException {
    assertThat(json().get("index_id").asString()).isEqualTo("app-logs");
    assertThat(next()).isEqualTo("\"dynamic\"\n[\n  \"level\",\n  \"service\"\n]\n");
    assertThat(json().at("/items/0/index/status").asInt()).isEqualTo(201);
    assertThat(json().at("/items/0/index/status").asInt()).isEqualTo(201);
    assertThat(server.column("SELECT attributes FROM \"app-logs\""))
        .containsExactlyInAnyOrder("{\"status\":200}", "{\"timestamp\":\"…\"}");
  }

  private void useATemplate() throws IOException {
    assertThat(next()).isEmpty();
    assertThat(json().get("template_id").asString()).isEqualTo("app-logs-daily");
    String index = json().at("/items/0/index/_index").asString();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                TestServer.get(server.queryUrl() + "/api/v1/indexes/" + index).statusCode() == 200);
    JsonNode config = json();
    assertThat(config.at("/retention/period_secs").asInt()).isEqualTo(2_592_000);
    assertThat(config.at("/doc_mapping/field_mappings/4/name").asString()).isEqualTo("status");
    assertThat(json().get("rows").findValuesAsString("service")).containsExactly("checkout");
  }

  private void updateAndDelete() throws IOException {
    assertThat(next()).isEmpty();
    Path saved = directory.resolve("index.json");
    Files.writeString(saved, Files.readString(saved).replace("dynamic", "lenient"));
    String put = commands.next();
    assertThat(type(put))
        .startsWith("HTTP/1.1 200")
        .containsIgnoringCase("etag: \"")
        .contains("lenient");
    assertThat(type(put))
        .startsWith("HTTP/1.1 412")
        .containsIgnoringCase("etag: \"")
        .contains("\"current\"");

    assertThat(json().findValuesAsString("index_id")).hasSize(2).contains("app-logs");
    assertThat(TestServer.get(server.queryUrl() + "/api/v1/indexes/app-logs").statusCode())
        .isEqualTo(404);
  }

  private JsonNode json() throws IOException {
    return TestServer.JSON.readTree(next());
  }

  private String next() throws IOException {
    return type(commands.next());
  }

  /** Runs a command as though in the same shell as those before it. */
  private String type(String command) throws IOException {
    String typed =
        command
            .replace("localhost:8088", URI.create(server.ingestUrl()).getAuthority())
            .replace("localhost:8089", URI.create(server.queryUrl()).getAuthority());
    Files.writeString(
        directory.resolve("command.sh"),
        "set -eo pipefail; touch saved; . ./saved\n"
            + typed
            + "\ndeclare -p INDEX TS etag >saved 2>/dev/null || true\n");
    Process shell =
        new ProcessBuilder("bash", "command.sh")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.onExit().join().exitValue()).as("%s%n%s", typed, output).isZero();
    return output;
  }
}
