package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;

/** Looks indexes up on a server, and creates them. */
final class RemoteIndexes {
  private static final String PATH = "/api/v1/indexes";

  private final Endpoint query;

  RemoteIndexes(Endpoint query) {
    this.query = query;
  }

  Optional<IndexConfig> find(IndexId id) {
    if (id.equals(IndexId.EVENTS)) {
      return Optional.of(BuiltInTables.EVENTS);
    }
    Answer answer = query.get(PATH + "/" + id);
    return switch (answer.status()) {
      case 200 -> Optional.of(ConfigJson.read(answer.body().getBytes(UTF_8), IndexConfig.class));
      case 404 -> Optional.empty();
      default -> throw query.failure(answer);
    };
  }

  /**
   * Creates an index in the shape of {@code events}, and runs the action if it was this call that
   * did. If a rival was quicker, its config holds.
   */
  IndexConfig createLikeEvents(IndexId id, Runnable onCreated) {
    IndexConfig config = new IndexConfig(id, BuiltInTables.EVENTS.docMapping(), null, null);
    Answer answer = query.post(PATH, "application/json", ConfigJson.write(config).getBytes(UTF_8));
    return switch (answer.status()) {
      case 201 -> {
        onCreated.run();
        yield config;
      }
      case 409 -> find(id).orElseThrow(() -> query.failure(answer));
      default -> throw query.failure(answer);
    };
  }
}
