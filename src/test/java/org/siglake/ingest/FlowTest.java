package org.siglake.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.siglake.testing.EventStream;
import org.siglake.testing.EventStream.Event;
import org.siglake.testing.ServerTest;
import org.siglake.testing.SlowClient;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** Senders and readers that are slow, and senders that are too far ahead of the drain. */
@ServerTest(
    flags = {
      "--client-timeout-secs=2",
      "--max-open-lanes=5",
      "--max-mapping-fields=1",
      "--max-streams=2",
      "--stream-buffer-bytes=2MiB",
      "--trust-scope-header"
    })
class FlowTest {
  private static final String MEMORY = "siglake_ingest_memory_bytes";
  @Autowired private TestServer server;

  /** It takes a write to show that a reader has left. */
  private void awaitTheEndOfEarlierStreams() {
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              server.bulk("burst", List.of("{}"));
              server.bulk("app-1", List.of("{}"));
              return server.metric("siglake_ingest_streams") == 0;
            });
  }

  @Test
  void clientsThatStallOrDribbleGetATimeoutOnEitherPortAndTheirMemoryComesBack()
      throws IOException {
    String length = "Content-Length: 1000000";
    List<SlowClient> stalled = new ArrayList<>();
    List<SlowClient> dribbling = new ArrayList<>();
    for (List<SlowClient> clients : List.of(stalled, dribbling)) {
      for (String url : List.of(server.ingestUrl(), server.queryUrl())) {
        String path = url.equals(server.ingestUrl()) ? "/events/_bulk" : "/api/v1/sql";
        clients.add(new SlowClient(url, SlowClient.post(path) + "X-Slow: "));
        clients.add(
            new SlowClient(
                url, SlowClient.post(path, length) + "\r\n{\"query\":\"" + " ".repeat(100_000)));
        clients.add(
            new SlowClient(url, SlowClient.post(path, "Transfer-Encoding: chunked") + "\r\n1;x"));
      }
    }
    SlowClient refused =
        new SlowClient(server.queryUrl(), SlowClient.post("/nowhere", length) + "\r\n");
    await()
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              for (SlowClient client : List.copyOf(dribbling)) {
                if (client.hasAnswer()) {
                  dribbling.remove(client);
                  stalled.add(client);
                } else {
                  client.send("0");
                }
              }
              return dribbling.isEmpty();
            });

    for (SlowClient client : stalled) {
      try (client) {
        assertThat(client.answer())
            .containsPattern("^HTTP/1.1 (408|429) ")
            .contains("2 s (--client-timeout-secs)");
      }
    }
    try (refused) {
      assertThat(refused.answer()).startsWith("HTTP/1.1 404");
    }
    assertThat(server.metric(MEMORY)).isZero();
  }

  @Test
  void chunkedBodyThatPausesAnywhereArrivesWhole() throws IOException {
    String start =
        SlowClient.post("/events/_bulk", "Transfer-Encoding: chunked", "Connection: close");
    Iterator<String> pieces =
        List.of("d\r\n{\"index\":{}}\n\r", "\n1", "4\r\n{\"message\"", ":\"paused\"}\r\n0\r\n\r\n")
            .iterator();
    try (SlowClient client = new SlowClient(server.ingestUrl(), start + "\r\n")) {
      await()
          .pollInterval(Duration.ofMillis(250))
          .until(
              () -> {
                client.send(pieces.next());
                return !pieces.hasNext();
              });
      assertThat(client.answer()).startsWith("HTTP/1.1 200");
    }
    assertThat(server.number("SELECT count(*) FROM events WHERE raw = 'paused'")).isOne();
  }

  @Test
  void malformedChunkIsTheSendersFault() throws IOException {
    String start = SlowClient.post("/events/_bulk", "Transfer-Encoding: chunked");
    try (SlowClient client = new SlowClient(server.ingestUrl(), start + "\r\nzz\r\n")) {
      assertThat(client.answer()).startsWith("HTTP/1.1 400").contains("Cannot read the body");
    }
  }

  @Test
  void grpcMessageCountsAgainstTheMemoryWhileItArrivesAndMayNotStall() throws IOException {
    String headers =
        Stream.of(
                ":method POST",
                ":scheme http",
                ":authority localhost",
                ":path /" + LogsServiceGrpc.getExportMethod().getFullMethodName(),
                "content-type application/grpc",
                "te trailers")
            .flatMap(header -> Stream.of("", header.split(" ")[0], header.split(" ")[1]))
            .map(text -> (char) text.length() + text)
            .collect(Collectors.joining());
    String messageOfOneMebibyte = "\0\0\20\0\0" + "x".repeat(100);
    String start =
        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
            + "\0\0\0\4\0\0\0\0\0"
            + http2Frame(1, 4, headers)
            + http2Frame(0, 0, messageOfOneMebibyte);

    try (SlowClient client = new SlowClient(server.addresses().get("grpc"), start)) {
      await().pollInterval(Duration.ofMillis(20)).until(() -> server.metric(MEMORY) == 100);
      await().until(() -> server.metric(MEMORY) == 0);
    }
  }

  /** A frame of stream 1, of less than 256 bytes. */
  private static String http2Frame(int type, int flags, String payload) {
    return "\0\0" + (char) payload.length() + (char) type + (char) flags + "\0\0\0\1" + payload;
  }

  @Test
  void grpcCallWithoutItsMessageIsToldThatItTookTooLong() throws Exception {
    ManagedChannel channel = server.openGrpcChannel();
    CompletableFuture<Status> end = new CompletableFuture<>();
    channel
        .newCall(
            LogsServiceGrpc.getExportMethod().toBuilder()
                .setType(MethodDescriptor.MethodType.CLIENT_STREAMING)
                .build(),
            CallOptions.DEFAULT)
        .start(
            new ClientCall.Listener<>() {
              @Override
              public void onClose(Status status, Metadata trailers) {
                end.complete(status);
              }
            },
            new Metadata());

    assertThat(end.get(1, TimeUnit.MINUTES).toString())
        .contains("UNAVAILABLE", "--client-timeout-secs");
    channel.shutdownNow();
  }

  @Test
  void rowsThatWaitForIndexesShutOutOnlyTheirOwnTenantsNewLanes() {
    String body =
        IntStream.range(0, 6)
            .mapToObj("{\"index\":{\"_index\":\"absent-%d\"}}\n{}\n"::formatted)
            .collect(Collectors.joining());
    HttpResponse<String> six = server.postIngest("/_bulk", body, "X-Scope-OrgID", "greedy");
    assertThat(expect(429, six).toString()).contains("--max-open-lanes", "absent-5");
    assertThat(six.headers().firstValue("Retry-After")).isPresent();

    String five = body.replace("absent-5", "absent-0");
    expect(200, server.postIngest("/_bulk", five, "X-Scope-OrgID", "greedy"));
    String one = bulkBody(List.of("{}"));
    expect(429, server.postIngest("/absent-5/_bulk", one, "X-Scope-OrgID", "greedy"));
    expect(200, server.postIngest("/events/_bulk", one, "X-Scope-OrgID", "greedy"));
    expect(200, server.postIngest("/absent-5/_bulk", one, "X-Scope-OrgID", "modest"));
  }

  @Test
  void mappingOverTheFieldLimitIsRefusedInAnIndexAndInATemplate() {
    String mapping =
        """
        "doc_mapping": {"timestamp_field": "t", "field_mappings": [
          {"name": "t", "type": "datetime", "required": true}, {"name": "n", "type": "long"}]}}
        """;
    String template = "{\"template_id\": \"wide\", \"index_id_patterns\": [\"wide\"], " + mapping;
    for (HttpResponse<String> answer :
        List.of(
            server.postQuery("/api/v1/indexes", "{\"index_id\": \"wide\", " + mapping),
            TestServer.send(
                "PUT",
                server.queryUrl() + "/api/v1/index-templates/wide",
                template.getBytes(UTF_8)))) {
      assertThat(expect(400, answer).toString())
          .contains("2 fields, and the limit is 1 (--max-mapping-fields)");
    }
  }

  @Test
  void streamGivesTheRowsOfItsIndexesOneToAnEvent() throws IOException {
    awaitTheEndOfEarlierStreams();
    try (EventStream all = EventStream.open(server, "");
        EventStream some = EventStream.open(server, "?index=app-*")) {
      assertThat(expect(503, TestServer.get(server.ingestUrl() + "/api/v1/stream")).toString())
          .contains("--max-streams");
      expect(400, TestServer.get(server.ingestUrl() + "/api/v1/stream?index=App"));
      String log =
          "{'resourceLogs':[{'scopeLogs':[{'logRecords':[{'timeUnixNano':1000,'body':{'stringValue':'a\\n\\ndata: b'}}]}]}]}";
      expect(
          200,
          server.postIngest(
              "/v1/logs", log.replace('\'', '"'), "Content-Type", "application/json"));
      expect(201, server.postIngest("/app-1/_doc", "{\r\n\n\"n\": 9007199254740993\n}"));

      JsonNode first = all.next().data();
      assertThat(first.at("/row/raw").asString()).isEqualTo("a\n\ndata: b");
      assertThat(first.at("/row/timestamp").asString()).isEqualTo("1970-01-01T00:00:00.000001Z");
      for (EventStream stream : List.of(all, some)) {
        assertThat(stream.next().data())
            .hasToString("{\"index\":\"app-1\",\"row\":{\"n\":9007199254740993}}");
      }
    }
  }

  @Test
  void readerThatFallsBehindHoldsNoSenderUpAndIsToldExactlyWhatItMissed() throws IOException {
    awaitTheEndOfEarlierStreams();
    int rows = 2400;
    String padding = "x".repeat(10_000);
    try (EventStream slow = EventStream.open(server, "?index=burst")) {
      for (int first = 0; first < rows; first += 100) {
        server.bulk(
            "burst",
            IntStream.range(first, first + 100)
                .mapToObj(n -> "{\"n\":" + n + ",\"x\":\"" + padding + "\"}")
                .toList());
      }

      int missed = 0;
      for (int next = 0; next < rows; ) {
        Event event = slow.next();
        if (event.type().equals("missed")) {
          missed += event.data().get("rows").asInt();
          next += event.data().get("rows").asInt();
        } else {
          assertThat(event.data().at("/row/n").asInt()).isEqualTo(next++);
        }
      }
      assertThat(missed).isBetween(1, rows - 100);
    }
  }
}
