package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.ManagedChannel;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.FileTree;
import org.siglake.testing.TestServer;

class MetricsTest {
  /** Users' alerts and dashboards rely on exactly these names. */
  private static final List<String> PROMISED =
      List.of(
          "siglake_compactor_index_unresolved_total",
          "siglake_compactor_strict_residual_rows_total",
          "siglake_query_wal_buffer_refused_bytes_total",
          "siglake_query_wal_buffer_refused_segment_cap_total",
          "siglake_query_wal_buffer_rows",
          "siglake_query_wal_buffer_segments_excluded_total",
          "siglake_query_wal_buffer_used_total");

  @TempDir Path directory;

  @Test
  void metricsStartAtZeroAndThenFollowTheWork() throws IOException {
    try (TestServer server = TestServer.start(directory)) {
      assertThat(PROMISED).allSatisfy(name -> assertThat(server.metric(name)).isZero());
      assertThat(requests(server, "grpc", "retry")).isZero();
      assertThat(queries(server, "batch", "timeout")).isZero();
      Set<String> atStart = MetricNames.exposedBy(server);
      assertThat(MetricNames.documented()).containsAll(atStart);

      work(server);

      await().untilAsserted(() -> assertThat(requests(server, "grpc", "accepted")).isEqualTo(1));
      await().untilAsserted(() -> assertThat(requests(server, "http", "invalid")).isEqualTo(1));
      await()
          .untilAsserted(() -> assertThat(queries(server, "interactive", "failed")).isEqualTo(1));
      assertThat(requests(server, "http", "accepted")).isEqualTo(2);
      assertThat(queries(server, "interactive", "succeeded")).isEqualTo(1);
      assertThat(server.metric("siglake_wal_free_bytes"))
          .isBetween(1.0, server.metric("siglake_wal_capacity_bytes"));
      assertThat(MetricNames.exposedBy(server)).isEqualTo(atStart);
    }
    try (TestServer compactor =
        TestServer.startRole("compactor", directory, "--merge-quiet-secs=3600")) {
      // Three documents, and two queries in query_audit.
      await()
          .untilAsserted(() -> assertThat(compactor.metric("siglake_warehouse_rows")).isEqualTo(5));
      List<Path> files = parquetFiles();
      assertThat(compactor.metric("siglake_warehouse_files")).isEqualTo(files.size());
      assertThat(compactor.metric("siglake_warehouse_bytes"))
          .isEqualTo(files.stream().mapToLong(file -> file.toFile().length()).sum());
      assertThat(compactor.metric("siglake_warehouse_most_table_files")).isEqualTo(2);
    }
  }

  private static void work(TestServer server) {
    server.bulkCommitted("events", List.of("{\"message\":\"a\"}", "{\"message\":\"b\"}"));
    server.bulkCommitted(
        "events", List.of("{\"message\":\"c\",\"@timestamp\":\"2020-01-01T00:00:00Z\"}"));
    TestServer.expect(400, server.postIngest("/events/_bulk", "not an action\n"));
    TestServer.expect(200, TestServer.get(server.ingestUrl() + "/healthz"));
    ManagedChannel channel = server.openGrpcChannel();
    try {
      LogsServiceGrpc.newBlockingStub(channel)
          .export(ExportLogsServiceRequest.getDefaultInstance());
    } finally {
      channel.shutdownNow();
    }
    server.sql("SELECT count(*) FROM events");
    TestServer.expect(
        400, server.postQuery("/api/v1/sql", "{\"query\":\"SELECT * FROM nothing\"}"));
  }

  private List<Path> parquetFiles() throws IOException {
    return FileTree.files(directory.resolve("warehouse"), ".parquet");
  }

  private static double requests(TestServer server, String protocol, String outcome) {
    return server.metric(
        "siglake_ingest_request_duration_seconds_count{outcome=\"%s\",protocol=\"%s\"}"
            .formatted(outcome, protocol));
  }

  private static double queries(TestServer server, String priority, String status) {
    return server.metric(
        "siglake_query_duration_seconds_count{priority=\"%s\",status=\"%s\"}"
            .formatted(priority, status));
  }
}
