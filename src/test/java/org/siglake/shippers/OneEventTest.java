package org.siglake.shippers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static tools.jackson.databind.DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.Commands;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/**
 * One event as each sender of {@code one-event.yaml} writes it. It is sent through bulk and
 * committed, and imported and left in the buffer. A row's {@code index} names its sender.
 */
@ServerTest(manual = true)
@TestInstance(Lifecycle.PER_CLASS)
class OneEventTest {
  private static final String SENT = "siglake-logs-sent";
  private static final String IMPORTED = "siglake-logs-imported";
  private static final String BOTH = "\"siglake-logs-*\"";

  @TempDir static Path directory;
  @Autowired private ManualServer server;
  private static Map<String, String> documents;

  @BeforeAll
  void send() throws IOException {
    try (InputStream file = OneEventTest.class.getResourceAsStream("one-event.yaml")) {
      documents = new Yaml().load(file);
    }
    List<String> lines = new ArrayList<>();
    documents.forEach(
        (sender, json) -> lines.add("{\"index\":\"%s\",%s".formatted(sender, json.substring(1))));
    lines.add(
        """
        {"index":"another","time":"2026-10-01T09:00:00Z","msg":"paid","level":30,"hostname":"web-2",\
        "service":"till","traceId":"00f067aa"}""");

    server.commit(SENT, lines.toArray(String[]::new));
    importInto(IMPORTED, "app.log", String.join("\n", lines));
  }

  @Test
  void hasTheSameTimeHostSourceAndLevelFromEverySender() {
    assertThat(
            senders(
                """
                timestamp_ns = 1790841600250000000 AND host = 'web-1' AND source = 'cart'
                AND detected_level = 'error'"""))
        .containsExactlyInAnyOrderElementsOf(twice(documents.keySet().stream()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"card declined\"",
        "message:declined",
        "level:error",
        "host:web-1 source:cart",
        "host.name:web-1 service.name:cart",
        "@timestamp:\"2026-10-01T08:00:00.250Z\""
      })
  void isFoundByTheSameSearches(String search) {
    assertThat(senders("search('%s')".formatted(search)))
        .containsExactlyInAnyOrderElementsOf(twice(documents.keySet().stream()));
  }

  @Test
  void isFoundByItsTraceId() {
    assertThat(senders("search('trace_id:4bf92f35')"))
        .containsExactlyInAnyOrderElementsOf(
            twice(documents.keySet().stream().filter(sender -> !sender.equals("docker"))));
  }

  static Stream<String> senderNames() {
    return documents.keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("senderNames")
  void eachValueIsFoundUnderTheKeyThatItWasSentUnder(String sender) {
    JsonNode document =
        TestServer.JSON.reader(USE_BIG_DECIMAL_FOR_FLOATS).readTree(documents.get(sender));
    String search = terms("", document).collect(joining(" "));

    assertThat(senders("index = '%s' AND search('%s')".formatted(sender, search)))
        .as(search)
        .containsExactly(sender, sender);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          escaped | {"time":"2026-10-01T08:00:00Z","why":"failed:\\nTimeoutError caf\\u00e9"} | TimeoutError café
          slog    | {"time":1790841600,"msg":"up","source":{"line":7}}                | source:slog source.line:7
          nested  | [{"at":"2026-10-01T08:00:00Z","http":{"status":500}}]             | http.status:500 at:*
          """)
  void importHidesNoWordAndNoKey(String index, String file, String search) throws IOException {
    importInto(index, index, file);

    assertThat(count(index, search)).isOne();
  }

  @Test
  void importKeepsAKeyThatGoesToAFieldOfAnotherName() throws IOException {
    importInto("flat", "first.json", "[{\"http_status\":200}]");
    importInto("flat", "second.json", "[{\"http\":{\"status\":500}}]");

    assertThat(count("flat", "http.status:500 http_status:500")).isOne();
  }

  private static Stream<String> terms(String path, JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .flatMap(
              member ->
                  terms((path.isEmpty() ? "" : path + ".") + member.getKey(), member.getValue()));
    }
    String text = value.isArray() ? "declined" : value.asString().strip();
    return Stream.of("\"%s\":%s".formatted(path, TestServer.JSON.writeValueAsString(text)));
  }

  private List<String> senders(String condition) {
    return server.column("SELECT index FROM %s WHERE %s".formatted(BOTH, condition));
  }

  private long count(String index, String search) {
    return server.number("SELECT count(*) FROM %s WHERE search('%s')".formatted(index, search));
  }

  private static List<String> twice(Stream<String> senders) {
    return senders.flatMap(sender -> Stream.of(sender, sender)).toList();
  }

  private void importInto(String index, String name, String text) throws IOException {
    Path file = Files.writeString(directory.resolve(name), text);
    Commands.run(
        List.of(
            "import",
            file.toString(),
            "--index=" + index,
            "--endpoint=" + server.ingestUrl(),
            "--query-endpoint=" + server.queryUrl()));
  }
}
