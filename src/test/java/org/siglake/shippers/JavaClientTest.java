package org.siglake.shippers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._helpers.bulk.BulkIngester;
import co.elastic.clients.elasticsearch._types.ElasticsearchException;
import co.elastic.clients.elasticsearch._types.Result;
import co.elastic.clients.elasticsearch.core.BulkResponse;
import co.elastic.clients.elasticsearch.core.IndexResponse;
import co.elastic.clients.elasticsearch.core.bulk.BulkResponseItem;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Elastic's own client, which checks the header and every required field of each answer. */
@ServerTest
class JavaClientTest {
  @Autowired private TestServer server;
  private static ElasticsearchClient client;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    client = ElasticsearchClient.of(config -> config.host(server.ingestUrl()));
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
  }

  @Test
  void deliversALogFileWithNothingMissing() throws IOException {
    List<String> lines = LogFile.lines();

    try (BulkIngester<Void> ingester =
        BulkIngester.of(config -> config.client(client).maxOperations(300))) {
      for (String line : lines) {
        ingester.add(
            operation ->
                operation.create(
                    create -> create.index("logs-java-default").document(Map.of("message", line))));
      }
    }

    assertThat(server.column("SELECT raw FROM \"logs-java-default\""))
        .containsExactlyInAnyOrderElementsOf(lines);
  }

  @Test
  void takesTheServerForElasticsearch() throws IOException {
    assertThat(client.ping().value()).isTrue();
    assertThat(client.info().version().number()).isEqualTo("8.19.0");
    assertThat(client.indices().exists(request -> request.index("events")).value()).isTrue();
  }

  @Test
  void sendsOneDocument() throws IOException {
    IndexResponse answer =
        client.index(request -> request.index("events").document(Map.of("message", "alone")));

    assertThat(answer.result()).isEqualTo(Result.Created);
    assertThat(server.column("SELECT raw FROM events")).containsExactly("alone");
  }

  @Test
  void readsWhyAnItemFailed() throws IOException {
    BulkResponse answer =
        client.bulk(
            request ->
                request
                    .index("fluentd")
                    .operations(operation -> operation.index(index -> index.document(Map.of())))
                    .operations(operation -> operation.delete(delete -> delete.id("7"))));

    assertThat(answer.items()).map(BulkResponseItem::status).containsExactly(201, 400);
    assertThat(answer.items().get(1).error().reason()).contains("only appended");
  }

  @Test
  void readsWhyARequestFailed() {
    assertThatThrownBy(() -> client.index(request -> request.index("Bad").document(Map.of())))
        .isInstanceOf(ElasticsearchException.class)
        .hasMessageContaining("invalid_index_name_exception");
    assertThatThrownBy(() -> client.search(request -> request.index("events"), Void.class))
        .hasMessageContaining("/api/v1/sql");
  }
}
