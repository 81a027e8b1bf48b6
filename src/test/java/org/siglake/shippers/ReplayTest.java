package org.siglake.shippers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.Compression;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Replays what each shipper sends with its default settings, from {@code replays.yaml}. */
@ServerTest
class ReplayTest {
  @Autowired private TestServer server;

  /**
   * @param headers sent with every request
   * @param rows each row of the table by time, as its time, host, source and text
   */
  record Replay(
      String shipper,
      Map<String, String> headers,
      List<Step> steps,
      String table,
      List<String> rows) {
    @Override
    public String toString() {
      return shipper;
    }
  }

  /**
   * @param body is encoded as the headers say
   * @param answer a pattern that the answer must contain; its status must be 200
   */
  record Step(String request, Map<String, String> headers, String body, String answer) {
    Step {
      headers = requireNonNullElse(headers, Map.of());
      body = requireNonNullElse(body, "");
      answer = requireNonNullElse(answer, "^");
    }
  }

  static List<Replay> replays() throws IOException {
    try (InputStream file = ReplayTest.class.getResourceAsStream("replays.yaml")) {
      return List.of(TestServer.JSON.convertValue(new Yaml().load(file), Replay[].class));
    }
  }

  @ParameterizedTest
  @MethodSource("replays")
  void rowsOfAShipperWithDefaultSettingsCanBeQueriedAtOnce(Replay replay) throws IOException {
    for (Step step : replay.steps()) {
      HttpResponse<String> answer = send(replay, step);

      assertThat(answer.statusCode()).as("%s: %s", step.request(), answer.body()).isEqualTo(200);
      assertThat(answer.body()).as(step.request()).containsPattern(step.answer());
    }

    String query = "SELECT timestamp, host, source, raw FROM \"%s\" ORDER BY timestamp";
    assertThat(server.sql(query.formatted(replay.table())).get("rows"))
        .map(row -> row.valueStream().map(JsonNode::asString).collect(Collectors.joining(" | ")))
        .isEqualTo(replay.rows());
  }

  private HttpResponse<String> send(Replay replay, Step step) throws IOException {
    Map<String, String> headers = new HashMap<>(replay.headers());
    headers.putAll(step.headers());
    String[] request = step.request().split(" ");
    return TestServer.send(
        request[0],
        server.ingestUrl() + request[1],
        encode(step.body(), headers),
        headers.entrySet().stream()
            .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
            .toArray(String[]::new));
  }

  private static byte[] encode(String body, Map<String, String> headers) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    if (headers.containsValue("application/x-protobuf")) {
      ExportLogsServiceRequest.Builder export = ExportLogsServiceRequest.newBuilder();
      JsonFormat.parser().merge(body, export);
      bytes = export.build().toByteArray();
    }
    return headers.containsValue("gzip") ? Compression.gzip(bytes) : bytes;
  }
}
