package org.siglake.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Uses the REST catalog through Iceberg's own client. */
class RestCatalogTest {
  private static final SessionContext SESSION = SessionContext.createEmpty();
  private static final Namespace ACME = Namespace.of("acme");
  private static final TableIdentifier EVENTS = TableIdentifier.of(ACME, "events");
  private static final String TOKENS =
      """
      [{"token": "acme", "subject": "a", "tenant": "acme", "scopes": ["siglake:query"]},
       {"token": "sender", "subject": "b", "tenant": "acme", "scopes": ["siglake:ingest", "siglake:admin"]},
       {"token": "globex", "subject": "c", "tenant": "globex", "scopes": ["siglake:query"]}]
      """;

  private static TestServer server;
  private static Warehouse files;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    Path tokens = Files.writeString(directory.resolve("tokens.json"), TOKENS);
    server = TestServer.start(directory, "--auth-tokens-file=" + tokens, "--require-scopes");
    files = new Warehouse(new LocalDisk(), directory.resolve("warehouse"));
    String rows = TestServer.bulkBody(List.of("{}", "{}", "{}"));
    for (String index : List.of("events", "fluentd")) {
      String path = "/" + index + "/_bulk?commit=force";
      expect(200, server.postIngest(path, rows, "Authorization", "Bearer sender"));
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void listsAndScansTheCallersTables() throws IOException {
    try (RESTSessionCatalog catalog = connect("acme")) {
      assertThat(catalog.listNamespaces(SESSION)).containsExactly(ACME);
      assertThat(catalog.listNamespaces(SESSION, ACME)).isEmpty();
      assertThat(catalog.namespaceExists(SESSION, ACME)).isTrue();
      assertThat(catalog.loadNamespaceMetadata(SESSION, ACME)).isEmpty();
      assertThat(catalog.listViews(SESSION, ACME)).isEmpty();
      assertThat(catalog.viewExists(SESSION, EVENTS)).isFalse();
      assertThat(catalog.listTables(SESSION, ACME))
          .allMatch(table -> catalog.tableExists(SESSION, table))
          .extracting(TableIdentifier::name)
          .containsExactly("events", "fluentd", "query_audit", "rejected_documents");

      Table events = catalog.loadTable(SESSION, EVENTS);
      try (CloseableIterable<FileScanTask> tasks = events.newScan().planFiles()) {
        assertThat(tasks).extracting(task -> task.file().recordCount()).containsExactly(3L);
      }
      assertThat(
              catalog
                  .loadTable(SESSION, TableIdentifier.parse("acme.events.snapshots"))
                  .schema()
                  .findField("snapshot_id"))
          .isNotNull();
    }
  }

  @Test
  void showsNothingOfAnotherTenant() throws IOException {
    try (RESTSessionCatalog catalog = connect("globex")) {
      assertThat(catalog.listNamespaces(SESSION)).containsExactly(Namespace.of("globex"));
      assertThat(catalog.namespaceExists(SESSION, ACME)).isFalse();
      assertThat(catalog.tableExists(SESSION, EVENTS)).isFalse();
      assertThat(catalog.tableExists(SESSION, TableIdentifier.of("globex", "fluentd"))).isFalse();
      assertThatThrownBy(() -> catalog.listTables(SESSION, ACME))
          .isInstanceOf(NoSuchNamespaceException.class)
          .hasMessageContaining("Yours is \"globex\"");
      assertThatThrownBy(() -> catalog.loadTable(SESSION, EVENTS))
          .isInstanceOf(NoSuchTableException.class);
    }
  }

  @Test
  void needsATokenWithTheQueryScope() {
    assertThatThrownBy(() -> connect("wrong")).isInstanceOf(NotAuthorizedException.class);
    assertThatThrownBy(() -> connect("sender"))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("siglake:query");
  }

  @ParameterizedTest
  @CsvSource({
    "POST, namespaces",
    "POST, namespaces/acme/tables/events",
    "DELETE, namespaces/acme/tables/fluentd",
    "POST, transactions/commit"
  })
  void refusesToWrite(String method, String path) {
    String url = server.queryUrl() + "/iceberg/v1/" + path;
    JsonNode answer =
        expect(403, TestServer.send(method, url, new byte[0], "Authorization", "Bearer acme"));
    assertThat(answer.at("/error/message").asString()).contains("read-only");
  }

  private static RESTSessionCatalog connect(String token) {
    String uri = server.queryUrl() + "/iceberg";
    RESTSessionCatalog catalog =
        new RESTSessionCatalog(
            properties -> HTTPClient.builder(properties).uri(uri).build(),
            (session, properties) -> files);
    catalog.initialize("siglake", Map.of("uri", uri, "token", token));
    return catalog;
  }
}
