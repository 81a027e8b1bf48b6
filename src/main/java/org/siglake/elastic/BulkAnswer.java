package org.siglake.elastic;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import tools.jackson.databind.json.JsonMapper;

/** The answer to a bulk request. Some shippers search it as text, so its layout is fixed. */
record BulkAnswer(boolean errors, List<BulkItem> items) {
  private static final JsonMapper JSON = new JsonMapper();
  private static final int CREATED = 201;
  private static final int BLOCK_BYTES = 32 * 1024;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonPropertyOrder({"_index", "_id", "status", "error"})
  record Item(
      @JsonProperty("_index") String index,
      @JsonProperty("_id") @Nullable String id,
      int status,
      ElasticError.@Nullable Cause error) {
    static Item of(BulkItem item) {
      ElasticError error = item.error();
      return error == null
          ? new Item(item.index(), item.id(), CREATED, null)
          : new Item(item.index(), item.id(), error.status(), error.cause());
    }
  }

  /** One item for each action, in order. */
  static BulkAnswer whole(List<BulkItem> items) {
    return new BulkAnswer(items.stream().anyMatch(item -> item.error() != null), items);
  }

  static String json(BulkItem item) {
    return JSON.writeValueAsString(Item.of(item));
  }

  void write(Duration took, OutputStream body) throws IOException {
    ByteBuilder out = new ByteBuilder();
    out.append("{\"took\":" + took.toMillis() + ",\"errors\":" + errors + ",\"items\":[");
    BulkItem previous = null;
    byte[] json = new byte[0];
    for (BulkItem item : items) {
      if (previous != null) {
        out.append(',');
      }
      if (!item.equals(previous)) {
        json = JSON.writeValueAsBytes(Map.of(item.action(), Item.of(item)));
      }
      previous = item;
      if (out.append(json).length() >= BLOCK_BYTES) {
        body.write(out.array(), 0, out.length());
        out.clear();
      }
    }
    out.append("]}");
    body.write(out.array(), 0, out.length());
    body.flush();
  }
}
