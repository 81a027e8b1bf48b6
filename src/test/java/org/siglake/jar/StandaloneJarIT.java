package org.siglake.jar;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

/** The jar alone in an empty directory, on this JDK and on each that SIGLAKE_TEST_JDKS names. */
class StandaloneJarIT {
  static Stream<Path> javaHomes() {
    String others = requireNonNullElse(System.getenv("SIGLAKE_TEST_JDKS"), "");
    return Stream.concat(
            Stream.of(JarServer.JAVA_HOME),
            Stream.of(others.split(File.pathSeparator))
                .filter(home -> !home.isEmpty())
                .map(Path::of))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void doesTheMainJobAndPrintsNothingButItsAddresses(Path java, @TempDir Path temporary)
      throws IOException {
    Path directory = Files.createDirectory(temporary.resolve("it's a 100% odd name?"));
    Path jar = Files.copy(JarServer.JAR, temporary.resolve("siglake.jar"));
    Files.writeString(
        directory.resolve("app.log"),
        """
        2026-10-01T08:00:00Z INFO started
        2026-10-01T08:00:01Z ERROR disk full
        """);
    try (JarServer server = JarServer.launch(java, jar, directory, "serve")) {
      String query = "--endpoint=" + server.queryUrl();
      JarServer.Run imported =
          JarServer.run(
              java,
              jar,
              directory,
              "import",
              "app.log",
              "--index=app",
              "--endpoint=" + server.ingestUrl(),
              "--query-endpoint=" + server.queryUrl());
      assertThat(imported.status()).as(imported.output()).isZero();
      String otlp =
          "{'resourceLogs':[{'scopeLogs':[{'logRecords':[{'body':{'stringValue':'disk full'}}]}]}]}";
      TestServer.expect(
          200,
          server.postIngest(
              "/v1/logs?commit=force",
              otlp.replace('\'', '"'),
              "Content-Type",
              "application/json"));

      String sql =
          "SELECT count(*) AS n FROM (SELECT raw FROM app UNION ALL SELECT raw FROM events) WHERE match_terms(raw, 'FULL disk')";
      assertThat(JarServer.run(java, jar, directory, "sql", query, "--format=ndjson", sql))
          .isEqualTo(new JarServer.Run(0, "{\"n\":2}\n"));
      assertThat(JarServer.run(java, jar, directory, "search", "-hV").status()).isZero();
      for (String search : List.of("-healthz", "-Verbose")) {
        assertThat(JarServer.run(java, jar, directory, "search", query, search).status())
            .as(search)
            .isEqualTo(2);
      }
      server.terminate();
      assertThat(server.output().lines().map(line -> line.strip().split(" ")[0]))
          .containsExactly(
              "Siglake", "ingest", "query", "metrics", "grpc", "tokens", "retention", "data");
    }
  }
}
