package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.testing.JarServer;
import org.siglake.testing.JarServer.Run;
import org.siglake.testing.Services;

/**
 * Runs the jar as a container would: with the image's variables, and the arguments and variables
 * that were rendered for it. Every address, port and path in them becomes one of this test's own.
 */
final class Containers implements AutoCloseable {
  private static final Pattern IMAGE_VARIABLE = Pattern.compile("(?m)^ENV (\\w+)=(\\S+)$");
  private static final Pattern PORT_FLAG = Pattern.compile("--\\w+-port=\\d+");

  private final Path directory;
  private final Map<String, String> addresses = new HashMap<>();
  private final List<JarServer> started = new ArrayList<>();

  /** What was rendered, and the directory that stands for each of its volumes. */
  record Container(
      List<String> arguments, Map<String, String> environment, Map<String, Path> mounts) {}

  Containers(Path directory, Services services) {
    this.directory = directory;
    addresses.put(
        "postgres://siglake@postgres:5432/siglake",
        services.catalogUri().replaceFirst(":[^:/@]+@", "@"));
    addresses.put("s3://siglake/warehouse", "s3://" + services.bucket() + "/warehouse");
    addresses.put("http://s3:8333", services.endpoint().toString());
    addresses.put("0.0.0.0", "127.0.0.1");
  }

  /** Lets a container name a further server, for which one of the test's own then stands. */
  void standIn(String rendered, String local) {
    addresses.put(rendered, local);
  }

  JarServer start(Container container) throws IOException {
    JarServer server = JarServer.launch(directory, environment(container), arguments(container));
    started.add(server);
    return server;
  }

  /** The output of a job that must succeed. */
  String run(Container container) throws IOException {
    Run run = JarServer.run(directory, environment(container), arguments(container));
    assertThat(run.status()).as(run.output()).isZero();
    return run.output();
  }

  /** The output of a server that must refuse to start. */
  String refusal(Container container) throws IOException {
    Run run = JarServer.run(directory, environment(container), arguments(container));
    assertThat(run.status()).as(run.output()).isNotZero();
    return run.output();
  }

  private String[] arguments(Container container) {
    return container.arguments().stream()
        .filter(PORT_FLAG.asMatchPredicate().negate())
        .map(argument -> argument.split("=", 2))
        .map(flag -> flag.length == 1 ? flag[0] : flag[0] + "=" + local(flag[1], container))
        .toArray(String[]::new);
  }

  private Map<String, String> environment(Container container) throws IOException {
    Map<String, String> environment = new HashMap<>();
    IMAGE_VARIABLE
        .matcher(Files.readString(Path.of("Dockerfile")))
        .results()
        .forEach(line -> environment.put(line.group(1), line.group(2)));
    environment.putAll(container.environment());
    environment.replaceAll((name, value) -> local(value, container));
    if (!container.arguments().contains("ingest-server")
        && Stream.concat(environment.values().stream(), container.arguments().stream())
            .anyMatch(setting -> setting.contains("s3://"))) {
      assertThat(environment).containsKeys("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY");
    }
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    return environment;
  }

  private String local(String value, Container container) {
    if (value.contains("://") || addresses.containsKey(value)) {
      assertThat(addresses).as("The addresses that this test stands in for").containsKey(value);
      return addresses.get(value);
    }
    if (!value.startsWith("/")) {
      return value;
    }
    return container.mounts().entrySet().stream()
        .filter(mount -> Path.of(value).startsWith(mount.getKey()))
        .map(mount -> mount.getValue() + value.substring(mount.getKey().length()))
        .findFirst()
        .orElseThrow(() -> new AssertionError(value + " is on no volume"));
  }

  @Override
  public void close() {
    started.forEach(JarServer::close);
  }
}
