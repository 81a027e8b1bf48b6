package org.siglake.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Commands;
import org.siglake.testing.TestServer;

class TailCommandTest {
  @Test
  void printsEachMatchOnceThoughItIsLateOrTheServerRestarts(@TempDir Path directory)
      throws Exception {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    TestServer first = TestServer.start(directory);
    first.bulk("events", List.of(row(2020, "jam too old"), row(2021, "jam before")));
    List<String> call =
        List.of(
            "tail",
            "jam",
            "-n1",
            "--format=raw",
            "--color=always",
            "--endpoint=" + first.queryUrl());
    Thread tail = new Thread(() -> Commands.execute(call, out, err));
    try (first) {
      tail.start();
      awaitText(out, "jam before");
      first.bulk("logstash-new", List.of(row(2001, "WARN jam \\u001b[2Jlate"), row(2022, "paid")));
      awaitText(out, "late");
    }
    awaitText(err, "The server is away");
    try (TestServer elsewhere = TestServer.start(directory)) {
      elsewhere.bulkCommitted("events", List.of(row(2002, "jam meanwhile")));
    }

    List<String> again =
        List.of(
            "serve",
            "--data-dir=" + directory,
            "--ingest-port=0",
            "--grpc-port=0",
            "--metrics-port=0",
            "--query-port=" + URI.create(first.queryUrl()).getPort());
    try (TestServer second = TestServer.start(again)) {
      second.bulk("events", List.of(row(2003, "jam after")));
      awaitText(out, "after");
    } finally {
      tail.interrupt();
      tail.join();
    }

    assertThat(out.toString().lines())
        .containsExactly(
            "jam before", "\033[33mWARN jam  late\033[0m", "jam meanwhile", "jam after");
  }

  private static String row(int year, String text) {
    return "{\"@timestamp\":\"%s-01-01T00:00:00Z\",\"message\":\"%s\"}".formatted(year, text);
  }

  private static void awaitText(StringWriter stream, String text) {
    await().atMost(Duration.ofMinutes(1)).until(stream::toString, shown -> shown.contains(text));
  }
}
