package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.Stream;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.json.PathTable;

/**
 * Tells a client which parts of an event a table in the shape of {@code events} will find in a
 * document, by the very code that maps it. Not thread-safe.
 */
public final class MappingPreview {
  private static final PathTable PATHS =
      ResolvedKey.tableOf(Stream.concat(SenderKeys.TEXT.stream(), SenderKeys.SERVICE.stream()));
  private static final ResolvedKey[] TEXT = ResolvedKey.of(SenderKeys.TEXT, PATHS);
  private static final ResolvedKey[] SERVICE = ResolvedKey.of(SenderKeys.SERVICE, PATHS);

  private final ByteBuilder bytes = new ByteBuilder();
  private final JsonObject json = new JsonObject();
  private final ParsedDocument document = new ParsedDocument(json, PATHS);

  /** Turns to a valid JSON object. */
  public void parse(String object) {
    document.parse(bytes.clear().append(object));
  }

  public boolean hasText() {
    return has(TEXT);
  }

  public boolean hasService() {
    return has(SERVICE);
  }

  /** Whether it has a value, and not null, at a dotted path. */
  public boolean has(String path) {
    int member = json.find(path.getBytes(UTF_8));
    return member != JsonObject.ABSENT && !json.isNull(member);
  }

  /** What {@code raw} holds for a document without a text. */
  public String asText() {
    ByteBuilder text = new ByteBuilder();
    json.readable(text);
    return text.toString();
  }

  private boolean has(ResolvedKey[] places) {
    for (ResolvedKey place : places) {
      if (document.locate(place) != JsonObject.ABSENT) {
        return true;
      }
    }
    return false;
  }
}
