package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Reads the table events with PyIceberg, in the Python that SIGLAKE_TEST_PYTHON names. */
public final class PyIceberg {
  private static final Path SCRIPT =
      Path.of("src/test/resources/org/siglake/catalog/read_events.py");

  private PyIceberg() {}

  public static JsonNode read(TestServer server, String filter, Path directory) throws IOException {
    String python = System.getenv().getOrDefault("SIGLAKE_TEST_PYTHON", "python3");
    Path errors = directory.resolve("python.log");
    ProcessBuilder builder =
        new ProcessBuilder(python, SCRIPT.toString(), server.queryUrl() + "/iceberg", filter)
            .redirectError(errors.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME", directory.toString(),
                "AWS_ACCESS_KEY_ID", System.getProperty("aws.accessKeyId"),
                "AWS_SECRET_ACCESS_KEY", System.getProperty("aws.secretAccessKey"),
                "AWS_EC2_METADATA_DISABLED", "true"));
    Process process = builder.start();
    byte[] rows = process.getInputStream().readAllBytes();
    assertThat(process.onExit().join().exitValue()).as(Files.readString(errors)).isZero();
    return TestServer.JSON.readTree(rows);
  }
}
