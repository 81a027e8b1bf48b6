package org.siglake.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.deployment.Containers.Container;
import org.siglake.testing.FileTree;
import org.siglake.testing.JarServer;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The compose file's Siglake and its Prometheus, as processes. */
@Tag("services")
class ComposeIT {
  private static final Pattern SELECTOR = Pattern.compile("(\\w+\\{[^}]*})");

  private static final String SEAWEED_STEP =
      "COMPOSE_FILE=docker-compose.yml:compose/seaweedfs.yml";

  private final Services services = new Services();

  @TempDir Path directory;

  @Test
  void prometheusScrapesAllThatTheRulesAndTheDashboardUse() throws IOException {
    // Only a warehouse in S3 has the series of the cache.
    JsonNode compose = render(SEAWEED_STEP);
    assertThat(compose.findValuesAsString("host_ip"))
        .hasSameSizeAs(compose.findValues("published"))
        .containsOnly("127.0.0.1");
    try (Containers containers = new Containers(directory, services)) {
      // Without its profile no Trino runs, and Siglake must start all the same.
      containers.standIn("http://trino:8080", "http://" + freeAddress());
      JarServer server = containers.start(container(compose.get("siglake")));
      String address = freeAddress();
      Process prometheus = startPrometheus(address, server);
      try {
        server.bulkCommitted("events", List.of("{\"message\":\"hello\"}"));
        assertThat(server.column("SELECT raw FROM events")).containsExactly("hello");
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .untilAsserted(
                () -> assertThat(ask(address, "siglake_ingest_rows_total == 1")).hasSize(1));

        assertThat(Monitoring.expressions()).isNotEmpty();
        for (String expression : Monitoring.expressions()) {
          assertThat(ask(address, expression).isArray()).isTrue();
          assertThat(MetricNames.all(SELECTOR, expression))
              .as(expression)
              .isNotEmpty()
              .allSatisfy(selector -> assertThat(ask(address, selector)).as(selector).isNotEmpty());
        }
        // Prometheus renames a label that clashes with one of its own.
        assertThat(ask(address, "{exported_job!=''} or {exported_instance!=''}")).isEmpty();
        JsonNode loaded =
            TestServer.expect(200, TestServer.get("http://" + address + "/api/v1/rules"));
        assertThat(loaded.findValuesAsString("name"))
            .containsAll(Monitoring.rules().findValuesAsString("alert"));
      } finally {
        prometheus.destroyForcibly().onExit().join();
      }
    }
  }

  @Test
  void warehouseIsADirectoryOfTheVolumeByDefault() throws IOException {
    JsonNode compose = render("");
    assertThat(compose.propertyNames()).containsOnly("siglake", "postgres", "prometheus");
    try (Containers containers = new Containers(directory, services)) {
      containers.start(container(compose.get("siglake"))).bulkCommitted("events", List.of("{}"));
      assertThat(FileTree.files(directory.resolve("siglake/warehouse"), ".parquet")).hasSize(1);
    }
  }

  @Test
  void dataInSeaweedFsIsKeptByOneStepAndNeverPassedOver() throws IOException {
    JsonNode withStep = render(SEAWEED_STEP);
    assertThat(Files.readString(Path.of("docs/deployment.md"))).contains(SEAWEED_STEP);
    assertThat(withStep.at("/s3/volumes/0/source").asString()).isEqualTo("s3");
    try (Containers containers = new Containers(directory, services)) {
      containers.standIn("http://trino:8080", "http://" + freeAddress());
      try (JarServer before = containers.start(container(withStep.get("siglake")))) {
        before.bulkCommitted("events", List.of("{\"message\":\"kept\"}"));
      }

      assertThat(containers.refusal(container(render("").get("siglake")))).contains(SEAWEED_STEP);

      JarServer after = containers.start(container(withStep.get("siglake")));
      assertThat(after.column("SELECT raw FROM events")).containsExactly("kept");
      JsonNode stored =
          TestServer.expect(200, TestServer.get(after.queryUrl() + "/api/v1/storage"));
      assertThat(stored.at("/directory/parts/cache").asLong()).isPositive();
      assertThat(stored.at("/elsewhere/0/location").asString()).startsWith("s3://");
      assertThat(stored.at("/elsewhere/0/parts/live_data").asLong()).isPositive();
    }
  }

  @Test
  void grafanasSourcesAnswerItsHealthChecksAndLinkToEachOther() throws IOException {
    JsonNode compose = render("COMPOSE_PROFILES=grafana");
    assertThat(compose.get("grafana").findValuesAsString("host_ip")).containsExactly("127.0.0.1");
    Path file = Path.of(compose.at("/grafana/volumes/0/source").asString());
    JsonNode sources =
        TestServer.JSON
            .valueToTree(new Yaml().<Object>load(Files.readString(file)))
            .get("datasources");
    assertThat(sources.findValuesAsString("datasourceUid"))
        .isEqualTo(Lists.reverse(sources.findValuesAsString("uid")));
    String logsOfTrace =
        sources
            .at("/1/jsonData/tracesToLogsV2/query")
            .asString()
            .replace("$${__span.traceId}", "a1");

    try (Containers containers = new Containers(directory, services)) {
      JarServer server = containers.start(container(compose.get("siglake")));
      server.bulk("events", List.of("{\"message\":\"of the trace\",\"trace_id\":\"a1\"}"));

      assertThat(
              askAsGrafana(
                  server,
                  sources.get(0),
                  "/loki/api/v1/query_range?query=" + URLEncoder.encode(logsOfTrace, UTF_8)))
          .contains("of the trace");
      assertThat(askAsGrafana(server, sources.get(1), "/api/services")).contains("\"data\":[]");
    }
  }

  /** Under the name that the server has in the compose file's network. */
  private static String askAsGrafana(TestServer server, JsonNode source, String route)
      throws IOException {
    URI url = URI.create(source.get("url").asString());
    return Tool.output(
        Map.of(),
        List.of(
            "curl",
            "--silent",
            "--fail-with-body",
            "--header",
            "Host: " + url.getAuthority(),
            server.queryUrl() + url.getPath() + route));
  }

  private JsonNode render(String dotEnv) throws IOException {
    Credentials credentials = Credentials.of(services);
    String json =
        Tool.output(
            Map.of(
                "POSTGRES_PASSWORD",
                credentials.postgresPassword(),
                "S3_SECRET_KEY",
                credentials.secretKey()),
            List.of(
                "docker-compose",
                "--env-file=" + Files.writeString(directory.resolve(".env"), dotEnv),
                "config",
                "--format=json"));
    return TestServer.JSON.readTree(json).get("services");
  }

  private Container container(JsonNode service) {
    Map<String, String> environment = new HashMap<>();
    service
        .get("environment")
        .forEachEntry((name, value) -> environment.put(name, value.asString()));
    environment.replace("AWS_ACCESS_KEY_ID", Credentials.of(services).accessKey());
    Map<String, Path> mounts = new HashMap<>();
    for (JsonNode volume : service.get("volumes")) {
      mounts.put(
          volume.get("target").asString(), directory.resolve(volume.get("source").asString()));
    }
    return new Container(
        service.get("command").valueStream().map(JsonNode::asString).toList(), environment, mounts);
  }

  private Process startPrometheus(String address, TestServer server) throws IOException {
    String target = URI.create(server.addresses().get("metrics")).getAuthority();
    String config =
        Files.readString(Path.of("compose/prometheus.yml"))
            .replace("siglake:9100", target)
            .replace("15s", "1s");
    assertThat(TestServer.JSON.valueToTree(new Yaml().<Object>load(config)).findValues("targets"))
        .map(JsonNode::toString)
        .containsExactly("[\"" + target + "\"]");
    Files.copy(Monitoring.RULES, directory.resolve("alerts.yml"));
    List<String> command =
        List.of(
            "prometheus",
            "--config.file=" + Files.writeString(directory.resolve("prometheus.yml"), config),
            "--storage.tsdb.path=" + directory.resolve("prometheus"),
            "--web.listen-address=" + address);
    return Tool.builder(Map.of(), command)
        .redirectOutput(directory.resolve("prometheus.log").toFile())
        .start();
  }

  private static JsonNode ask(String address, String expression) {
    String url =
        "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8);
    return TestServer.expect(200, TestServer.get(url)).at("/data/result");
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"))) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
