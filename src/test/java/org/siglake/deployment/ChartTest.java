package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

@Tag("services")
class ChartTest {
  private static final List<String> COMPONENTS =
      List.of("ingester", "compactor", "query", "migration", "retention");
  private static final String MONITORED =
      "serviceMonitor.enabled=true,prometheusRule.enabled=true,dashboard.enabled=true";

  @Test
  void passesLint() throws IOException {
    assertThat(Tool.output("helm", "lint", "--strict", "helm")).contains("0 chart(s) failed");
    assertThat(
            Tool.output(
                "helm",
                "lint",
                "--strict",
                "helm",
                "--set",
                MONITORED + ",tls.secretName=a,auth.tokensSecret.name=b"))
        .contains("0 chart(s) failed");
  }

  @Test
  void everyPodIsConfinedAndTakesItsSecretsByReference() throws IOException {
    Chart chart = Chart.render("retention.enabled=true");
    assertThat(chart.all("Secret")).isEmpty();
    for (String component : COMPONENTS) {
      JsonNode pod = chart.pod(component).get("spec");
      assertThat(pod.get("enableServiceLinks").asBoolean()).isFalse();
      assertThat(pod.at("/securityContext/runAsNonRoot").asBoolean()).isTrue();
      assertThat(pod.findValuesAsString("claimName")).containsExactly("siglake-wal");
      assertThat(chart.container(component).get("env"))
          .hasSize(component.equals("ingester") ? 1 : 3)
          .allMatch(variable -> variable.has("valueFrom"));
      assertThat(chart.arguments(component))
          .contains("--memory-limit=" + pod.findPath("limits").get("memory").asString());
    }
    assertThat(chart.all("Job").get(0).at("/metadata/annotations").get("helm.sh/hook").asString())
        .contains("pre-upgrade");
  }

  @Test
  void everyServiceLeadsToAPortThatItsServerOpens() throws IOException {
    Chart chart = Chart.render();
    assertThat(chart.all("Service")).hasSize(5);
    for (JsonNode service : chart.all("Service")) {
      JsonNode selector = service.at("/spec/selector");
      String component = selector.get("app.kubernetes.io/component").asString();
      assertThat(chart.pod(component).at("/metadata/labels").properties())
          .containsAll(selector.properties());
      Map<String, Integer> opened = new HashMap<>();
      chart
          .container(component)
          .get("ports")
          .forEach(
              port -> opened.put(port.get("name").asString(), port.get("containerPort").asInt()));
      for (JsonNode port : service.at("/spec/ports")) {
        String name = port.get("targetPort").asString();
        assertThat(chart.arguments(component)).contains("--" + name + "-port=" + opened.get(name));
      }
    }
  }

  @Test
  void valuesBecomeFlags() throws IOException {
    Chart usual = Chart.render();
    assertThat(usual.arguments("query"))
        .contains("--query-wal-buffer=true", "--allowed-hosts=siglake-query.logs")
        .noneMatch(flag -> flag.matches("--(oidc|tls).*"));
    assertThat(usual.arguments("ingester")).contains("--trust-scope-header=false");
    assertThat(usual.arguments("compactor"))
        .contains("--inverted-index=true", "--index-rebuild=false");

    Chart chart =
        Chart.render(
            "query.settings.allowed-hosts=logs.example",
            "query.walBuffer.enabled=false,ingester.trustScopeHeader=true,tls.secretName=certificate",
            "ingester.oidc.issuer=https://id.example,ingester.oidc.audience=in$(HOME)",
            "ingester.oidc.tenantClaim=org,query.oidc.audience=out",
            "compactor.invertedIndex.enabled=false,compactor.indexRebuild=true",
            "settings.max-rows=5,query.settings.max-rows=7,settings.max-spill-bytes=42949672960");
    assertThat(chart.arguments("ingester"))
        .contains(
            "--trust-scope-header=true",
            "--oidc-tenant-claim=org",
            "--oidc-audience=in$$(HOME)",
            "--tls-key=/etc/siglake/tls/tls.key");
    assertThat(chart.arguments("query"))
        .contains(
            "--query-wal-buffer=false",
            "--allowed-hosts=siglake-query.logs,logs.example",
            "--oidc-issuer=https://id.example",
            "--oidc-tenant-claim=org",
            "--oidc-audience=out",
            "--max-rows=7")
        .doesNotContain("--max-rows=5");
    assertThat(chart.arguments("compactor"))
        .contains("--inverted-index=false", "--index-rebuild=true");
    assertThat(chart.arguments("migration"))
        .contains("--max-rows=5", "--max-spill-bytes=42949672960");
  }

  @Test
  void sweepIsLeftToTheCompactorsOrTakesTheirSettings() throws IOException {
    assertThat(Chart.render().all("CronJob")).isEmpty();

    Chart chart =
        Chart.render(
            "retention.enabled=true,settings.max-stored-bytes=2TiB",
            "settings.default-retention=7d,compactor.settings.default-retention=90d");
    for (String component : List.of("compactor", "retention")) {
      assertThat(chart.arguments(component))
          .contains("--default-retention=90d", "--max-stored-bytes=2TiB");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "query.walBuffer.enable=true, enable",
    "ingester.trustScopeHeader=maybe, trustScopeHeader",
    "ingester.oidc.tenantClaim=org, JWTs need both ingester.oidc.issuer and ingester.oidc.audience",
    "catalog.uri=postgres://siglake:secret@db/siglake, catalog",
    "'ingester.oidc.issuer=https://sso.example.com,ingester.oidc.audience=a,query.settings.oidc-group=b', Move oidc-group",
    "catalog.uri=sqlite:catalog.db, catalog",
    "warehouse.uri=/data/warehouse, warehouse",
    "query.resources.limits.memory=lots, memory",
    "settings.auth-tokens=secret, Use auth.tokensSecret",
    "query.settings.query-port=1, The chart sets --query-port"
  })
  void refusesAValueByName(String value, String message) throws IOException {
    assertThat(Chart.refusal(value)).contains(message);
  }

  @Test
  void rulesWatchTheJobThatTheMonitorScrapes(@TempDir Path directory) throws IOException {
    Chart chart = Chart.render(MONITORED);
    JsonNode rules = chart.all("PrometheusRule").get(0).get("spec");
    String job = chart.all("ServiceMonitor").get(0).findPath("replacement").asString();
    assertThat(rules.findValuesAsString("expr"))
        .isNotEmpty()
        .allSatisfy(
            rule ->
                assertThat(MetricNames.all(Pattern.compile("job=\"(.*?)\""), rule))
                    .containsExactly(job));
    Path file = Files.writeString(directory.resolve("rules.yml"), rules.toString());
    assertThat(Tool.output("promtool", "check", "rules", file.toString())).contains("SUCCESS");
    assertThat(
            TestServer.JSON.readTree(
                chart.all("ConfigMap").get(0).at("/data/siglake.json").asString()))
        .isEqualTo(Monitoring.dashboard());
  }
}
