package org.siglake.deployment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.siglake.testing.TestServer;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The alert rules and the dashboard. */
final class Monitoring {
  static final Path RULES = Path.of("helm/files/alerts.yml");

  private Monitoring() {}

  static JsonNode rules() throws IOException {
    return TestServer.JSON.valueToTree(new Yaml().<Object>load(Files.readString(RULES)));
  }

  static JsonNode dashboard() {
    return TestServer.JSON.readTree(Path.of("helm/files/dashboard.json"));
  }

  /** Every expression of both, with Grafana's variables filled in. */
  static List<String> expressions() throws IOException {
    return Stream.of(rules(), dashboard())
        .flatMap(file -> file.findValuesAsString("expr").stream())
        .map(expression -> expression.replace("$job", "siglake").replace("$__rate_interval", "1m"))
        .toList();
  }
}
