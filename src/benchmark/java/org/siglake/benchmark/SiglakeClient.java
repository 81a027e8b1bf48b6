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

  @Override
  public Usage usage() {
    return meter.get();
  }

  void requireCount(long expected) {
    long count = ask(Queries.COUNT).get().count();
    if (count != expected) {
      throw new IllegalStateException("Siglake holds " + count + " rows, not " + expected);
    }
  }

  /** With each attribute as a column, as the peers have it. */
  private static Map<String, String> flat(JsonNode row) {
    Map<String, String> values = new HashMap<>();
    row.forEachEntry((name, value) -> values.put(name, value.asString()));
    String attributes = values.remove("attributes");
    if (attributes != null) {
      values.putAll(flat(JSON.readTree(attributes)));
    }
    return values;
  }
}
