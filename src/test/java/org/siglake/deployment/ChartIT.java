package org.siglake.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.deployment.Containers.Container;
import org.siglake.security.Issuer;
import org.siglake.testing.JarServer;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Every pod of the chart, as a process. */
@Tag("services")
class ChartIT {
  private static final String TOKEN = "a-token-from-the-secret";

  private final Services services = new Services();

  @TempDir Path directory;
  private Chart chart;

  @Test
  void aRowPassesThroughTheRenderedPods() throws IOException {
    try (Issuer issuer = new Issuer();
        Containers containers = new Containers(directory, services)) {
      containers.standIn(issuer.url(), issuer.url());
      chart =
          Chart.render(
              "auth.tokensSecret.name=tokens,auth.requireScopes=true",
              "ingester.oidc.audience=siglake,ingester.oidc.tenantClaim=org",
              "ingester.oidc.issuer=" + issuer.url(),
              "compactor.invertedIndex.enabled=false,compactor.indexRebuild=true",
              "settings.wal-max-events=1,settings.commit-max-age-secs=1,retention.enabled=true",
              "settings.default-retention=30d,settings.promote-attr=zone:zone:string");
      String jwt = issuer.sign(issuer.claims("shop", "siglake:ingest"));
      JarServer ingester = start(containers, "ingester");
      JarServer query = start(containers, "query");

      String rows =
          TestServer.bulkBody(
              List.of(
                  "{\"message\":\"new\"}",
                  "{\"message\":\"old\",\"@timestamp\":\"2020-01-01T00:00:00Z\"}"));
      expect(401, ingester.postIngest("/events/_bulk", rows));
      expect(200, ingester.postIngest("/events/_bulk", rows, "Authorization", "Bearer " + jwt));
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(messages(query)).containsExactly("new", "old"));

      JarServer compactor = start(containers, "compactor");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> compactor.metric("siglake_compactor_committed_rows_total") == 2);
      assertThat(containers.run(container("migration"))).contains("shop: no column to add");
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> compactor.metric("siglake_retention_expired_rows_total") == 1);
      assertThat(containers.run(container("retention"))).contains("shop: nothing has expired");
      assertThat(messages(query)).containsExactly("new");

      assertThat(
              Stream.of(ingester, compactor, query)
                  .flatMap(role -> MetricNames.exposedBy(role).stream())
                  .distinct())
          .containsExactlyInAnyOrderElementsOf(MetricNames.documented());
    }
  }

  private JarServer start(Containers containers, String component) throws IOException {
    JarServer server = containers.start(container(component));
    List<JsonNode> probes = chart.container(component).findValues("httpGet");
    assertThat(probes).hasSize(3);
    for (JsonNode probe : probes) {
      expect(
          200,
          TestServer.get(
              server.addresses().get(probe.get("port").asString()) + probe.get("path").asString()));
    }
    return server;
  }

  /** Does the kubelet's part. */
  private Container container(String component) throws IOException {
    Credentials credentials = Credentials.of(services);
    Map<String, String> secrets =
        Map.of(
            "siglake-catalog/password", credentials.postgresPassword(),
            "siglake-s3/AWS_ACCESS_KEY_ID", credentials.accessKey(),
            "siglake-s3/AWS_SECRET_ACCESS_KEY", credentials.secretKey());
    Map<String, String> environment = new HashMap<>();
    for (JsonNode variable : chart.container(component).get("env")) {
      JsonNode secret = variable.at("/valueFrom/secretKeyRef");
      environment.put(
          variable.get("name").asString(),
          secrets.get(secret.get("name").asString() + "/" + secret.get("key").asString()));
    }
    Map<String, Path> volumes = new HashMap<>();
    for (JsonNode volume : chart.pod(component).at("/spec/volumes")) {
      String name = volume.get("name").asString();
      String place = volume.at("/persistentVolumeClaim/claimName").asString(component + "-" + name);
      volumes.put(name, Files.createDirectories(directory.resolve(place)));
      for (JsonNode item : volume.at("/secret/items")) {
        Files.writeString(
            volumes.get(name).resolve(item.get("path").asString()),
            """
            [{"token": "%s", "subject": "test", "tenant": "shop", "scopes": ["siglake:query"]}]
            """
                .formatted(TOKEN));
      }
    }
    Map<String, Path> mounts = new HashMap<>();
    for (JsonNode mount : chart.container(component).get("volumeMounts")) {
      mounts.put(
          mount.get("mountPath").asString(),
          volumes.get(mount.get("name").asString()).resolve(mount.path("subPath").asString("")));
    }
    return new Container(chart.arguments(component), environment, mounts);
  }

  private static List<String> messages(TestServer query) {
    byte[] body = "{\"query\": \"SELECT raw FROM events ORDER BY raw\"}".getBytes(UTF_8);
    return expect(
            200,
            TestServer.send(
                "POST", query.queryUrl() + "/api/v1/sql", body, "Authorization", "Bearer " + TOKEN))
        .get("rows")
        .findValuesAsString("raw");
  }
}
