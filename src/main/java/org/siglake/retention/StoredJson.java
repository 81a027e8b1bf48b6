package org.siglake.retention;

import java.io.IOException;
import java.util.Optional;
import org.siglake.storage.warehouse.RecordStore;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Reads records that carry a {@code version}. Nothing is deleted on the word of an unknown one. */
public final class StoredJson {
  private static final JsonMapper JSON =
      JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();

  private StoredJson() {}

  /** Takes every version up to the newest, so the type must be able to hold each. */
  public static <T> Optional<T> read(RecordStore folder, String name, int newest, Class<T> type)
      throws IOException {
    Optional<byte[]> bytes = folder.read(name);
    if (bytes.isEmpty()) {
      return Optional.empty();
    }
    try {
      JsonNode record = JSON.readTree(bytes.get());
      int version = record.path("version").asInt(0);
      if (version < 1 || version > newest) {
        throw new IOException(
            "%s is not of version %d or older, which this release reads."
                .formatted(folder.location(name), newest));
      }
      return Optional.of(JSON.treeToValue(record, type));
    } catch (JacksonException e) {
      throw new IOException(folder.location(name) + " is damaged.", e);
    }
  }
}
