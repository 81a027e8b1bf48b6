package org.siglake.openapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
  @Test
  void eachPortDescribesItsOwnRoutesInTheKeysThatItTakes(@TempDir Path directory) {
    try (TestServer server = TestServer.start(directory)) {
      JsonNode ingest = expect(200, TestServer.get(server.ingestUrl() + "/v3/api-docs"));
      JsonNode query = expect(200, TestServer.get(server.queryUrl() + "/v3/api-docs"));

      assertThat(ingest.get("paths").propertyNames())
          .contains("/v1/logs", "/api/v1/_elastic/_bulk")
          .doesNotContain("/api/v1/sql");
      assertThat(query.get("paths").propertyNames())
          .contains(
              "/api/v1/sql", "/api/v1/indexes/{id}", "/api/v1/index-templates", "/api/v1/lanes")
          .doesNotContain("/v1/logs", "/metrics");
      for (String route : List.of("/{index}/{type}/_bulk", "/{index}/{type}")) {
        JsonNode post = ingest.get("paths").get(route).get("post");
        assertThat(post.get("responses").propertyNames())
            .hasSize(route.endsWith("_bulk") ? 4 : 5)
            .contains("400", "413", "429");
        assertThat(post.get("parameters").findValuesAsString("name"))
            .contains("index", "type", "commit");
      }

      assertThat(query.at("/servers/0/url").asString()).isEqualTo("/");
      assertThat(query.at("/components/schemas/IndexConfig/properties").propertyNames())
          .containsExactlyInAnyOrder("index_id", "doc_mapping", "retention", "index_at_flush");
      assertThat(query.at("/components/schemas/IndexConfig/properties/index_id/type").asString())
          .isEqualTo("string");
      assertThat(query.at("/components/schemas/FieldMapping/properties/type/enum"))
          .map(JsonNode::asString)
          .contains("datetime");

      assertThat(query.at("/components/schemas/IndexConfig/required"))
          .map(JsonNode::asString)
          .containsExactlyInAnyOrder("index_id", "doc_mapping");

      for (JsonNode api : List.of(ingest, query)) {
        assertThat(api.findValuesAsString("$ref"))
            .allMatch(reference -> api.at(reference.substring(1)).isObject());
        assertThat(api.get("paths").findParents("operationId"))
            .isNotEmpty()
            .allMatch(operation -> operation.has("summary"));
        assertThat(api.toString()).doesNotContainIgnoringCase("TenantId");
      }
    }
  }
}
