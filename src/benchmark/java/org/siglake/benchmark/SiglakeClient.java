package org.siglake.benchmark;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Siglake's query port. */
record SiglakeClient(URI address, Supplier<Usage> meter) implements Engine {
  private static final JsonMapper JSON = JsonMapper.shared();

  @Override
  public Supplier<Answer> ask(String text) {
    byte[] request = JSON.writeValueAsBytes(Map.of("query", text));
    Http.Response response =
        Http.post(address.resolve("/api/v1/sql"), "application/json", request).ok();
    return () ->
        Answer.of(
            JSON.readTree(response.body())
                .get("rows")
                .valueStream()
                .map(SiglakeClient::flat)
                .toList());
  }

  Export export(Period period) {
    Map<String, Object> request =
        Map.of(
            "query",
            Query.ROWS + " WHERE " + period.sql(),
            "format",
            "ndjson",
            "default_order",
            false);
    return Http.download(
        address.resolve("/api/v1/sql"), "application/json", JSON.writeValueAsBytes(request));
  }

  @Override
  public Usage usage() {
    return meter.get();
  }

  void requireCount(String table, long expected) {
    long count = ask("SELECT count(*) AS n FROM " + table).get().count();
    if (count != expected) {
      throw new IllegalStateException("Siglake holds " + count + " rows, not " + expected);
    }
  }

  /** With each attribute as a column, as the peers have it. */
  private static Map<String, String> flat(JsonNode row) {
    Map<String, String> values = new HashMap<>();
    row.forEachEntry(
        (name, value) ->
            values.put(name, value.isValueNode() ? value.asString() : value.toString()));
    String attributes = values.remove("attributes");
    if (attributes != null) {
      values.putAll(flat(JSON.readTree(attributes)));
    }
    return values;
  }
}
