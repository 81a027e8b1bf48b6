package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * The input is what one types into a search box. Any text must be answered or be refused with its
 * place in the query, and a row must match or not whether it is in a file or the buffer, and
 * whether accelerators narrow it down or not.
 *
 * <p>After a {@code #}, it is the choices that make a {@link ReferenceSearch}, whose rows are
 * known.
 */
final class SearchTarget extends Target {
  private static final String CONFIG =
      """
      {"index_id": "logs", "doc_mapping": {
        "timestamp_field": "timestamp",
        "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "id", "type": "long"},
          {"name": "kind", "type": "text", "tokenizer": "raw"},
          {"name": "message", "type": "text"},
          {"name": "note", "type": "text", "tokenizer": "stem"},
          {"name": "status", "type": "long"},
          {"name": "latency", "type": "double"},
          {"name": "ok", "type": "bool"},
          {"name": "payload", "type": "bytes"}],
        "default_search_fields": ["message", "note"]}}
      """;
  private static final int ROWS = ReferenceSearch.DOCUMENTS.size();

  private final TestServer server;

  SearchTarget(Path directory) {
    server = TestServer.start(directory, "--commit-max-age-secs=86400", "--audit-flush-secs=60");
    server.createIndex(CONFIG);
    server.bulkCommitted("logs", documents(0));
    server.bulk("logs", documents(ROWS));
  }

  @Override
  void check(byte[] input) {
    if (input.length > 0 && input[0] == '#') {
      ReferenceSearch search =
          ReferenceSearch.of(new Choices(Arrays.copyOfRange(input, 1, input.length)));
      List<Integer> expected =
          IntStream.range(0, 2 * ROWS)
              .filter(id -> search.matches().test(ReferenceSearch.DOCUMENTS.get(id % ROWS)))
              .boxed()
              .toList();
      assertThat(filtered(search.text())).as(search.text()).contains(expected);
      return;
    }
    String text = new String(input, UTF_8);
    Optional<List<Integer>> filtered = filtered(text);
    if (filtered.isPresent()) {
      assertThat(rowByRow(text)).as(text).isEqualTo(filtered);
      assertThat(filtered.get().stream().map(id -> (id + ROWS) % (2 * ROWS)))
          .as("the copies of the rows for %s", text)
          .containsExactlyInAnyOrderElementsOf(filtered.get());
    }
  }

  /** Each term on a field is planned for every place that the field can be in. */
  @Override
  long maxAllocation(byte[] input) {
    return super.maxAllocation(input) + input.length * (512L << 10);
  }

  private Optional<List<Integer>> filtered(String text) {
    return rows("SELECT id FROM logs WHERE %s ORDER BY id", text)
        .map(rows -> rows.valueStream().map(row -> row.get("id").intValue()).toList());
  }

  /** No accelerator has a say in a select list. */
  private Optional<List<Integer>> rowByRow(String text) {
    return rows("SELECT id, %s AS hit FROM logs ORDER BY id", text)
        .map(
            rows -> {
              assertThat(rows).hasSize(2 * ROWS).allMatch(row -> row.get("hit").isBoolean());
              return rows.valueStream()
                  .filter(row -> row.get("hit").booleanValue())
                  .map(row -> row.get("id").intValue())
                  .toList();
            });
  }

  /** Nothing if the query is refused as it should be. */
  private Optional<JsonNode> rows(String query, String text) {
    String sql = query.formatted("search('" + text.replace("'", "''") + "')");
    HttpResponse<String> answer =
        server.postQuery("/api/v1/sql", TestServer.JSON.writeValueAsString(Map.of("query", sql)));
    if (answer.statusCode() == 200) {
      return Optional.of(TestServer.expect(200, answer).get("rows"));
    }
    assertThat(TestServer.expect(400, answer).get("error").asString())
        .as(sql)
        .matches(
            "(?s)At line \\d+, column \\d+: (Cannot read the search at its character \\d+: .*quote it|.*character U\\+0000|.*NUL).*");
    return Optional.empty();
  }

  private static List<String> documents(int firstId) {
    return IntStream.range(0, ROWS)
        .mapToObj(
            row ->
                ReferenceSearch.DOCUMENTS
                    .get(row)
                    .deepCopy()
                    .put("id", firstId + row)
                    .put("timestamp", "2026-03-01T00:%02d:00Z".formatted(row))
                    .toString())
        .toList();
  }

  @Override
  public void close() {
    server.close();
  }
}
