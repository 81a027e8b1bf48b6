package org.siglake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.siglake.storage.Disk;
import org.siglake.testing.HookedDisk;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.bean.override.convention.TestBean;

/** One lane that is full or slow holds no other up. */
@ServerTest(
    flags = {
      "--max-lane-backlog-bytes=50000",
      "--max-backlog-bytes=200000",
      "--force-timeout-secs=10"
    })
class LanesTest {
  private static final String LARGE = "{\"message\":\"" + "x".repeat(50_000) + "\"}";
  private static final HookedDisk DISK = new HookedDisk();

  @Autowired private TestServer server;
  @TestBean private Disk disk;

  static Disk disk() {
    return DISK;
  }

  @BeforeAll
  static void start(@Autowired TestServer server) {
    for (int day = 1; day <= 4; day++) {
      server.bulk("mistyped-" + day, List.of(LARGE));
    }
  }

  @Test
  void onlyARequestThatNamesAFullLaneIsRefusedAndAllOfIt() {
    server.bulk("events", List.of("{}"));
    String both =
        "{\"index\":{\"_index\":\"%s\"}}\n{}\n".repeat(2).formatted("events", "mistyped-2");

    assertThat(expect(429, server.postIngest("/_bulk", both)).toString()).contains("mistyped-2");

    server.bulk("events", List.of("{}"));
    assertThat(server.number("SELECT count(*) FROM events")).isEqualTo(2);
  }

  @Test
  void requestOverManyDaysDelaysNoOtherCommit() {
    CompletableFuture<Void> writing = new CompletableFuture<>();
    CompletableFuture<Void> finish = new CompletableFuture<>();
    DISK.inject(
        (operation, path) -> {
          if (path.toString().matches(".*/logstash-old.*parquet")) {
            writing.complete(null);
            finish.join();
          }
        });
    List<String> days =
        IntStream.range(0, 60)
            .mapToObj(
                day ->
                    "{\"@timestamp\":\"%sT00:00:00Z\"}"
                        .formatted(LocalDate.of(2020, 1, 1).plusDays(day)))
            .toList();
    CompletableFuture<?> wide =
        CompletableFuture.runAsync(() -> server.bulkCommitted("logstash-old", days));
    try {
      writing.orTimeout(1, TimeUnit.MINUTES).join();
      server.bulkCommitted("fluentd", List.of("{}"));
      assertThat(server.sql("SELECT raw FROM fluentd").at("/cost/files_considered").asInt())
          .isOne();
    } finally {
      finish.complete(null);
    }
    wide.join();
    assertThat(server.number("SELECT count(*) FROM \"logstash-old\"")).isEqualTo(60);
  }
}
