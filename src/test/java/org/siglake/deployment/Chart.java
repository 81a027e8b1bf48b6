package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.siglake.testing.JarServer.Run;
import org.siglake.testing.TestServer;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/**
 * What {@code helm template} makes of the chart, for a release "siglake" in the namespace "logs".
 */
record Chart(List<JsonNode> objects) {
  static Chart render(String... values) throws IOException {
    List<JsonNode> objects = new ArrayList<>();
    for (Object document : new Yaml().loadAll(Tool.output(Map.of(), command(values)))) {
      if (document != null) {
        objects.add(TestServer.JSON.valueToTree(document));
      }
    }
    return new Chart(objects);
  }

  /** Why the chart refuses some values. */
  static String refusal(String... values) throws IOException {
    Run run = Tool.run(Map.of(), command(values));
    assertThat(run.status()).as(run.output()).isNotZero();
    return run.output();
  }

  private static List<String> command(String... values) {
    List<String> command =
        new ArrayList<>(List.of("helm", "template", "siglake", "helm", "--namespace=logs"));
    Stream.of(values).forEach(value -> command.add("--set=" + value));
    return command;
  }

  List<JsonNode> all(String kind) {
    return objects.stream().filter(object -> object.get("kind").asString().equals(kind)).toList();
  }

  /** The template of a component's pods. */
  JsonNode pod(String component) {
    return objects.stream()
        .map(object -> object.findPath("template"))
        .filter(
            pod ->
                pod.at("/metadata/labels")
                    .path("app.kubernetes.io/component")
                    .asString("")
                    .equals(component))
        .findFirst()
        .orElseThrow();
  }

  JsonNode container(String component) {
    return pod(component).at("/spec/containers/0");
  }

  List<String> arguments(String component) {
    return container(component).get("args").valueStream().map(JsonNode::asString).toList();
  }
}
