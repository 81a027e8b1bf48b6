package org.siglake.loki;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.loki.LokiClient.PUSH;
import static org.siglake.loki.LokiClient.now;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Timestamp;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(
    manual = true,
    flags = {
      "--redact=drop:password",
      "--redact=mask:Bearer \\w+",
      "--max-document-bytes=100KiB",
      "--max-body-bytes=1MiB"
    })
class PushTest {
  @Autowired private ManualServer server;
  private LokiClient loki;

  @BeforeEach
  void connect() {
    loki = new LokiClient(server);
  }

  @Test
  void rowIsInTheShapeOfEventsWithExactlyLokisLabels() {
    String time = now();
    loki.push(
        Map.of("job", "shape", "host", "h1", "source", "stdout", "empty", ""),
        List.of(time, "WARN é\n", Map.of("trace.id", "t1", "job", "inner", "9x", "y")));

    JsonNode row = server.sql("SELECT * FROM loki WHERE search('trace_id:t1')").at("/rows/0");
    assertThat(List.of("host", "source", "sourcetype", "raw", "timestamp_ns"))
        .map(column -> row.get(column).asString())
        .containsExactly("h1", "shape", "loki", "WARN é\n", time);
    assertThat(loki.lines("{source=\"stdout\"}").get(0).labels())
        .isEqualTo(
            Map.of(
                "job",
                "shape",
                "host",
                "h1",
                "source",
                "stdout",
                "service_name",
                "shape",
                "trace_id",
                "t1",
                "job_extracted",
                "inner",
                "key_9x",
                "y",
                "detected_level",
                "warn"));
    assertThat(loki.lines("{trace_id=\"t1\"}")).isEmpty();
  }

  @Test
  void metadataWhoseNamesClashAllStays() {
    loki.push(
        Map.of("app", "clash", "k", "1", "k_extracted", "2"),
        List.of(
            now(), "line", new TreeMap<>(Map.of("a-b", "3", "a.b", "4", "a_b", "5", "k", "6"))));

    assertThat(loki.lines("{app=\"clash\"}").get(0).labels())
        .containsEntry("a_b", "3")
        .containsEntry("a_b_extracted", "4")
        .containsValues("1", "2", "5", "6");
  }

  @Test
  void repeatedPushAddsNothingButEqualEntriesOfOnePushAllStay() throws IOException {
    List<String> entry = List.of(now(), "again");
    loki.push(Map.of("app", "retry"), entry, entry);
    loki.push(Map.of("app", "retry"), entry, entry);
    server.drain();
    loki.push(Map.of("app", "retry"), entry, entry);
    assertThat(loki.lines("{app=\"retry\"}")).hasSize(2);

    loki.push(Map.of("app", "retry"), entry);
    assertThat(loki.lines("{app=\"retry\"}")).hasSize(3);
  }

  @Test
  void takesOldRowsInAnyOrderWithAnyNumberOfLabels() {
    Map<String, String> labels =
        IntStream.range(0, 3000).boxed().collect(Collectors.toMap(n -> "l" + n, n -> "v" + n));
    loki.push(
        labels, List.of("1000000001000000000", "second"), List.of("1000000000000000000", "first"));

    JsonNode answer =
        loki.json(
            "query_range",
            "query",
            "{l2999=\"v2999\"} | l7=\"v7\"",
            "start",
            1000000000,
            "end",
            1000000002);
    assertThat(LokiClient.lines(answer.at("/data/result")))
        .extracting(LokiClient.Line::text)
        .containsExactly("first", "second");
    assertThat(
            loki.json("labels", "start", 1000000000, "end", 1000000002)
                .get("data")
                .valueStream()
                .map(JsonNode::asString))
        .containsAll(labels.keySet());
  }

  @ParameterizedTest
  @ValueSource(strings = {"identity", "gzip", "snappy"})
  void protobufIsReadWhateverTheOrderOfItsFields(String coding) throws IOException {
    byte[] time =
        Timestamp.newBuilder()
            .setSeconds(Instant.now().getEpochSecond() - 5)
            .setNanos(7)
            .build()
            .toByteArray();
    byte[] entry =
        Bytes.concat(
            field(3, field(2, "t2"), field(1, "trace")),
            field(2, new byte[] {'a', (byte) 0xff}),
            field(1, time));
    byte[] block =
        snappy(
            field(
                1,
                field(2, entry),
                field(1, "{ app = \"" + coding + "\",q=\"a\\\"\\n\\xc3\\xa9, b=\"}")));
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream out = coding.equals("gzip") ? new GZIPOutputStream(body) : body) {
      out.write(block);
    }

    assertThat(
            server
                .postIngest(
                    PUSH,
                    body.toByteArray(),
                    "Content-Encoding",
                    coding,
                    "Content-Type",
                    "application/x-protobuf")
                .statusCode())
        .isEqualTo(204);
    LokiClient.Line line = Iterables.getOnlyElement(loki.lines("{app=\"" + coding + "\"}"));
    assertThat(line.text()).isEqualTo("a\uFFFD");
    assertThat(line.nanos() % 1000).isEqualTo(7);
    assertThat(line.labels()).containsEntry("q", "a\"\né, b=").containsEntry("trace", "t2");
  }

  @Test
  void jsonIsReadAsEditorsAndLoggersWriteIt() {
    String body =
        "\uFEFF{ \"x\": [1],\r\n \"streams\": [{\"values\": [[\"%s\", \"\\ud83d \\u00e9\", {\"n\": 7, \"o\": {\"a\":1}}]], \"stream\": {\"app\": \"saved\"}}]}\r\n";

    assertThat(loki.push(body.formatted(now())).statusCode()).isEqualTo(204);
    LokiClient.Line line = Iterables.getOnlyElement(loki.lines("{app=\"saved\"}"));
    assertThat(line.text()).isEqualTo("\uFFFD é");
    assertThat(line.labels()).containsEntry("n", "7").containsEntry("o", "{\"a\":1}");
  }

  @Test
  void redactsLinesLabelsAndMetadata() {
    loki.push(
        Map.of("app", "secret", "password", "hunter2", "auth", "Bearer hunter2"),
        List.of(
            now(), "sent Bearer hunter2", Map.of("password", "hunter2", "h", "Bearer hunter2")));
    loki.push(Map.of("app", "secret"), List.of(now(), "{\"password\":\"hunter2\"}"));

    assertThat(server.sql("SELECT * FROM loki WHERE source = 'secret'").get("rows"))
        .hasSize(2)
        .asString()
        .doesNotContain("hunter2")
        .contains("sent");
  }

  @Test
  void entryThatIsRefusedLeavesTheOthersStored() {
    String streams =
        """
        {"streams": [{"stream": {"a.b": "c"}, "values": [["%1$s", "dotted"]]},
          {"stream": {"app": "partial"}, "values": [["%1$s", "%2$s"], ["%1$s", "kept"]]}]}""";

    HttpResponse<String> answer = loki.push(streams.formatted(now(), "x".repeat(200_000)));

    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body())
        .startsWith("2 entries were refused")
        .contains("\"a.b\" is no name of a label");
    assertThat(loki.lines("{app=\"partial\"}"))
        .extracting(LokiClient.Line::text)
        .containsExactly("kept");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"streams":[]}                                                    | 422 | no stream
          {"streams":[{"stream":{"app":"bad"},"values":[["1","a"],[2,"b"]]}]} | 400 | a string of nanoseconds
          {"streams":[{"stream":{"app":"bad"},"values":[["1","a"],["2"]]}]}   | 400 | a line
          {"streams":[{"stream":{"app":"bad"},"values":[["1","a"]]}           | 400 | not valid JSON
          {"streams":[{"stream":{"app":"bad"},"values":[["1","a"]]}]} {}      | 400 | nothing after it
          {"streams":[{"stream":{},"values":[["1","a"]]}]}                    | 400 | no label
          []                                                                | 400 | an object
          """)
  void badBodyIsRefusedWholeWithItsReason(String body, int status, String reason) {
    HttpResponse<String> answer = loki.push(body);

    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(answer.body()).contains(reason);
    assertThat(loki.json("series", "start", 0, "end", 10).get("data")).isEmpty();
  }

  @Test
  void blockThatClaimsTooMuchOrIsNoSnappyIsRefused() {
    assertThat(server.postIngest(PUSH, snappy(new byte[2 << 20])).statusCode()).isEqualTo(413);
    assertThat(server.postIngest(PUSH, "{\"streams\":[]}").body())
        .contains("Content-Type: application/json");
  }

  @Test
  void indexOfAnotherShapeTakesEachEntryAsADocument(@TempDir Path directory) throws IOException {
    try (ManualServer own = ManualServer.start(directory)) {
      own.createIndex(
          """
          {"index_id": "loki", "doc_mapping": {"timestamp_field": "at", "tag_fields": ["app"], "field_mappings": [
            {"name": "at", "type": "datetime", "required": true}, {"name": "app", "type": "text"}, {"name": "message", "type": "text"}]}}""");
      new LokiClient(own).push(Map.of("app", "own"), List.of("1790000000123456789", "mapped"));
      own.drain();

      assertThat(own.column("SELECT concat_ws(' ', epoch_us(\"at\"), app, message) FROM loki"))
          .containsExactly("1790000000123456 own mapped");
    }
  }

  private static byte[] field(int number, String text) throws IOException {
    return field(number, text.getBytes(UTF_8));
  }

  private static byte[] field(int number, byte[]... parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.writeByteArray(number, Bytes.concat(parts));
    out.flush();
    return bytes.toByteArray();
  }

  private static byte[] snappy(byte[] plain) {
    byte[] block = new byte[new SnappyCompressor().maxCompressedLength(plain.length)];
    return Arrays.copyOf(
        block, new SnappyCompressor().compress(plain, 0, plain.length, block, 0, block.length));
  }
}
