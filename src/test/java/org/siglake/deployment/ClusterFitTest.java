package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The chart's means for what clusters differ in. */
@Tag("services")
class ClusterFitTest {

  @ParameterizedTest
  @CsvSource({"2G, 2000000000", "1.5G, 1500000000", "900M, 900000000", "2Gi, 2Gi"})
  void memoryLimitIsWhatKubernetesMeansByIt(String quantity, String flag) throws IOException {
    assertThat(Chart.render("query.resources.limits.memory=" + quantity).arguments("query"))
        .contains("--memory-limit=" + flag);
  }

  @Test
  void argoRunsTheMigrationBesideWhatItNeeds() throws IOException {
    assertThat(
            Chart.render()
                .all("Job")
                .get(0)
                .at("/metadata/annotations")
                .get("argocd.argoproj.io/hook")
                .asString())
        .isEqualTo("Sync");
  }

  @Test
  void ingressLeadsToItsServiceAndNeverPublishesAnOpenServerUnasked() throws IOException {
    String host = "query.ingress.host=logs.example.com";
    Chart chart = Chart.render(host, "query.ingress.allowAnonymous=true");

    assertThat(chart.all("Ingress"))
        .singleElement()
        .extracting(ingress -> ingress.findPath("service").toString())
        .isEqualTo("{\"name\":\"siglake-query\",\"port\":{\"name\":\"query\"}}");
    assertThat(chart.arguments("query"))
        .contains("--allowed-hosts=siglake-query.logs,logs.example.com");
    assertThat(Chart.refusal(host)).contains("asks for no token");
    assertThat(
            Chart.render(host, "ingester.ingress.host=in.example.com", "auth.tokensSecret.name=a")
                .all("Ingress"))
        .hasSize(2);
  }

  @Test
  void networkPolicyOpensNoPortThatHasNoCallers() throws IOException {
    JsonNode policy =
        Chart.render("networkPolicy.enabled=true", "networkPolicy.readers=null")
            .all("NetworkPolicy")
            .get(0);

    assertThat(policy.findValuesAsString("port"))
        .containsExactlyInAnyOrder("ingest", "grpc", "otlp", "metrics");
    assertThat(policy.at("/spec/ingress")).allMatch(rule -> !rule.get("from").isEmpty());
  }

  @Test
  void rootGivesTheSharedVolumeToThePodsUserOnlyOnRequest() throws IOException {
    assertThat(Chart.render().pod("ingester").at("/spec").has("initContainers")).isFalse();
    assertThat(
            Chart.render("wal.setOwner=true").pod("ingester").at("/spec/initContainers/0/command"))
        .extracting(JsonNode::asString)
        .containsExactly("chown", "10001:10001", "/wal");
  }

  @Test
  void trustStoreGetsEachAuthorityOfTheBundleBesideJavasOwn(@TempDir Path directory)
      throws Exception {
    String java = System.getProperty("java.home");
    StringBuilder bundle = new StringBuilder();
    for (String name : List.of("one", "two")) {
      String[] store = {
        java + "/bin/keytool",
        "-keystore",
        directory + "/own",
        "-storepass",
        "secret",
        "-alias",
        name
      };
      Tool.output(
          ObjectArrays.concat(
              store,
              new String[] {"-genkeypair", "-keyalg", "EC", "-dname", "CN=" + name},
              String.class));
      bundle.append(
          Tool.output(
              ObjectArrays.concat(store, new String[] {"-exportcert", "-rfc"}, String.class)));
    }
    Files.writeString(directory.resolve("ca.crt"), bundle);
    String script =
        Chart.render("tls.authoritiesConfigMap=ours")
            .pod("query")
            .at("/spec/initContainers/0/command/2")
            .asString()
            .replace("/etc/siglake/authorities", directory.toString())
            .replace("cd /trust", "cd " + directory);

    Tool.output(Map.of("JAVA_HOME", java), List.of("sh", "-ec", script));

    KeyStore trusted =
        KeyStore.getInstance(directory.resolve("cacerts").toFile(), "changeit".toCharArray());
    assertThat(Collections.list(trusted.aliases()))
        .contains("siglake-1.pem", "siglake-2.pem")
        .hasSizeGreaterThan(2);
  }
}
