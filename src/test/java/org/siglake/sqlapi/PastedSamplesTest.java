package org.siglake.sqlapi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.Commands;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Pastes each line of the real logs under {@code SIGLAKE_SAMPLES} into a search. */
@Tag("services")
@EnabledIf(
    value = "hasSamples",
    disabledReason = "SIGLAKE_SAMPLES must name a directory of Loghub's samples")
@ServerTest(manual = true)
class PastedSamplesTest {
  private static final @Nullable String SAMPLES = System.getenv("SIGLAKE_SAMPLES");

  @Autowired private ManualServer server;

  static boolean hasSamples() {
    return SAMPLES != null && Files.isDirectory(Path.of(SAMPLES));
  }

  static List<Path> samples() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(SAMPLES), FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(file -> file.toString().endsWith(".log")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void eachLineFindsItselfOrIsToldToBeQuotedAndThenDoes(Path sample) throws IOException {
    String index =
        "sample_" + sample.getFileName().toString().toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
    Commands.run(
        List.of(
            "import",
            sample.toString(),
            "--index=" + index,
            "--year=2019",
            "--timezone=UTC",
            "--endpoint=" + server.ingestUrl(),
            "--query-endpoint=" + server.queryUrl()));
    server.drain();
    List<String> lines =
        Files.readString(sample).lines().filter(line -> !line.isBlank()).distinct().toList();

    List<String> faults =
        lines.parallelStream().flatMap(line -> fault(index, line).stream()).toList();

    assertThat(lines).isNotEmpty();
    assertThat(faults.stream().limit(10))
        .as("%d of %d lines", faults.size(), lines.size())
        .isEmpty();
  }

  private Optional<String> fault(String index, String line) {
    HttpResponse<String> answer = search(index, line, line);
    if (answer.statusCode() == 400 && answer.body().contains("quote it")) {
      answer = search(index, '"' + line.replaceAll("[\"\\\\]", "\\\\$0") + '"', line);
    }
    return TestServer.JSON.readTree(answer.body()).path("row_count").asInt(0) > 0
        ? Optional.empty()
        : Optional.of(line + " gives " + answer.body());
  }

  private HttpResponse<String> search(String index, String search, String line) {
    String sql = "SELECT 1 FROM %s WHERE search($1) AND raw = $2".formatted(index);
    return server.postQuery("/api/v1/sql", Tenants.body(sql, "params", List.of(search, line)));
  }
}
