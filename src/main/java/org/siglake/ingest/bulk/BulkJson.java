package org.siglake.ingest.bulk;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.DocumentRows;
import org.siglake.platform.ByteBuilder;
import org.siglake.platform.JsonFaults;
import org.siglake.platform.SiglakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Reads the JSON of action lines, and checks that of documents. Thread-safe. */
final class BulkJson {
  private static final Set<String> ACTIONS = Set.of("index", "create", "update", "delete");

  private final JsonFactory factory;
  private final int maxDepth;

  /** What an action line says. Its other keys are ignored. */
  record Action(String name, @Nullable String index, @Nullable String id) {}

  BulkJson(int maxDepth) {
    this.maxDepth = maxDepth;
    this.factory =
        JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            // The size of a document bounds these, and no number is ever evaluated here.
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(maxDepth)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();
  }

  /** Why the text is not one JSON object, if it is not. */
  Optional<String> problemOf(ByteBuilder document) {
    try (JsonParser parser = parser(document)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.of("The document is not a JSON object.");
      }
      if (hasTooManyKeys(parser)) {
        return Optional.of(
            "The document has more than the limit of " + DocumentRows.MAX_KEYS + " keys.");
      }
      return parser.nextToken() == null
          ? Optional.empty()
          : Optional.of("More JSON follows the document.");
    } catch (StreamConstraintsException e) {
      return Optional.of(
          "The document nests deeper than %d levels (--max-document-depth).".formatted(maxDepth));
    } catch (JacksonException e) {
      return Optional.of("The document is not valid JSON: " + JsonFaults.reason(e));
    }
  }

  /** Without its action the rest of a request cannot be followed, so a bad one fails all of it. */
  Action action(ByteBuilder line, long lineNumber) {
    try (JsonParser parser = parser(line)) {
      String name = parser.nextToken() == JsonToken.START_OBJECT ? parser.nextName() : null;
      if (name == null || !ACTIONS.contains(name) || parser.nextToken() != JsonToken.START_OBJECT) {
        throw badAction(lineNumber, "it names none of index, create, update and delete");
      }
      String index = null;
      String id = null;
      for (String key = parser.nextName(); key != null; key = parser.nextName()) {
        parser.nextToken();
        switch (key) {
          case "_index" -> index = parser.getValueAsString();
          case "_id" -> id = parser.getValueAsString();
          default -> {}
        }
        parser.skipChildren();
      }
      if (parser.nextToken() != JsonToken.END_OBJECT || parser.nextToken() != null) {
        throw badAction(lineNumber, "more follows the action");
      }
      return new Action(name, index, id);
    } catch (JacksonException e) {
      throw badAction(lineNumber, "it is not valid JSON: " + JsonFaults.reason(e));
    }
  }

  static SiglakeException badAction(long lineNumber, String problem) {
    return SiglakeException.invalid(
        ("Line %d should be an action such as {\"index\":{}}, but %s."
                + " Each document needs an action on the line before it. Nothing was written.")
            .formatted(lineNumber, problem));
  }

  /** Reads on to the end of the object that has just begun, unless it has. */
  private static boolean hasTooManyKeys(JsonParser parser) {
    int keys = 0;
    while (keys <= DocumentRows.MAX_KEYS && !parser.streamReadContext().inRoot()) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_ARRAY) {
        parser.skipChildren();
      }
      keys += token == JsonToken.PROPERTY_NAME ? 1 : 0;
    }
    return keys > DocumentRows.MAX_KEYS;
  }

  private JsonParser parser(ByteBuilder json) {
    return factory.createParser(ObjectReadContext.empty(), json.array(), 0, json.length());
  }
}
