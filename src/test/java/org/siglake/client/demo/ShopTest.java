package org.siglake.client.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.logs.v1.LogRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShopTest {
  private static final Instant NOW = Instant.parse("2026-03-01T10:00:00Z");

  @Test
  void saysTheSameHoweverTheTimeIsCutIntoRequests() throws IOException {
    List<LogRecord> inParts = new ArrayList<>(logs(35, 34));
    inParts.addAll(logs(34, 33));

    assertThat(logs(35, 33)).isNotEmpty().containsExactlyInAnyOrderElementsOf(inParts);
  }

  @Test
  void failsOrdersOnlyBetweenTheReleaseAndItsRollback() throws IOException {
    assertThat(messages(40, 34)).noneMatch(message -> message.contains(" 502 "));
    assertThat(messages(34, 21))
        .contains("Configuration loaded: db.pool.max changed from 20 to 2")
        .filteredOn(message -> message.contains(" 502 "))
        .hasSizeGreaterThan(200);
    assertThat(messages(21, 15))
        .contains("Rolling back to payments 2.13.4")
        .noneMatch(message -> message.contains(" 502 "));
  }

  private static List<String> messages(int fromMinutesAgo, int toMinutesAgo) throws IOException {
    return logs(fromMinutesAgo, toMinutesAgo).stream()
        .map(log -> log.getBody().getStringValue())
        .toList();
  }

  private static List<LogRecord> logs(int fromMinutesAgo, int toMinutesAgo) throws IOException {
    Telemetry telemetry =
        new Shop(NOW)
            .between(NOW.minusSeconds(60L * fromMinutesAgo), NOW.minusSeconds(60L * toMinutesAgo));
    return ExportLogsServiceRequest.parseFrom(telemetry.logsRequest())
        .getResourceLogsList()
        .stream()
        .flatMap(resource -> resource.getScopeLogs(0).getLogRecordsList().stream())
        .toList();
  }
}
