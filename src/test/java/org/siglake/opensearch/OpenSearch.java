package org.siglake.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** A small OpenSearch with one index, on a free port of the loopback address. */
final class OpenSearch implements AutoCloseable {
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");
  private static final int MAX_ROWS = 10_000;

  private final Process process;
  private final String index;

  /**
   * Runs a copy of it, as it writes where it is installed. It refuses to run as root, so root gives
   * the copy to {@code nobody}.
   *
   * @param installed the prefix of conda-forge's package
   */
  OpenSearch(Path installed, Path directory) throws IOException {
    Path prefix = directory.resolve("opensearch");
    Path home = prefix.resolve("libexec/opensearch");
    run("cp", "-R", installed + "/.", prefix.toString());
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      run("chown", "-hR", "nobody", directory.toString());
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.addAll(
        List.of(
            home.resolve("bin/opensearch").toString(),
            "-Ediscovery.type=single-node",
            "-Enetwork.host=127.0.0.1",
            "-Ehttp.port=0",
            "-Etransport.port=0",
            "-Enode.portsfile=true",
            "-Ecluster.routing.allocation.disk.threshold_enabled=false"));
    Path log = directory.resolve("opensearch.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "OPENSEARCH_JAVA_HOME", prefix.resolve("lib/jvm").toString(),
                "OPENSEARCH_TMPDIR", directory.toString(),
                "OPENSEARCH_JAVA_OPTS", "-Xms256m -Xmx256m -XX:TieredStopAtLevel=1"));
    this.process = builder.start();
    try {
      this.index = "http://" + awaitAddress(home.resolve("logs/http.ports"), log) + "/logs";
    } catch (IOException | RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  void load(String config, List<String> documents) {
    send("PUT", "", config);
    JsonNode answer = send("POST", "/_bulk?refresh=true", TestServer.bulkBody(documents));
    assertThat(answer.get("errors").asBoolean()).as(answer::toString).isFalse();
  }

  /** The {@code n} of each document that a {@code query_string} finds, in order. */
  List<String> find(String search) {
    // Unless it is lenient, it refuses *:word for not being a number or a date.
    Map<String, Object> query =
        Map.of("query_string", Map.of("query", search, "default_operator", "AND", "lenient", true));
    String body =
        TestServer.JSON.writeValueAsString(
            Map.of("query", query, "size", MAX_ROWS, "sort", "n", "_source", "n"));
    return send("POST", "/_search", body).at("/hits/hits").findValuesAsString("n");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private JsonNode send(String method, String path, String body) {
    return expect(
        200,
        TestServer.send(
            method, index + path, body.getBytes(UTF_8), "Content-Type", "application/json"));
  }

  private String awaitAddress(Path ports, Path log) throws IOException {
    await().atMost(Duration.ofMinutes(3)).until(() -> Files.exists(ports) || !process.isAlive());
    assertThat(ports).as("%s", Files.readString(log)).exists();
    return Files.readAllLines(ports).get(0);
  }

  private static void run(String... command) throws IOException {
    JarServer.Run run = JarServer.run(new ProcessBuilder(command));
    assertThat(run.status()).as("%s", run.output()).isZero();
  }
}
