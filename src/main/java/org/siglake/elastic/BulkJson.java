package org.siglake.elastic;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.redact.Redactor;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.DocumentId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Reads the JSON of action lines, and checks that of documents. Thread-safe. */
@RoleComponent(Roles.INGEST)
final class BulkJson {
  private static final Set<String> ACTIONS = Set.of("index", "create", "update", "delete");

  private final JsonFactory factory;
  private final int maxDepth;
  private final Redactor redactor;

  /** What an action says. Its other keys are ignored. */
  record Action(
      String name,
      @Nullable String index,
      @Nullable String id,
      @Nullable String opType,
      @Nullable String pipeline) {
    /** Senders that have no id to give may give an empty one. */
    @Nullable DocumentId documentId() {
      return id == null || id.isEmpty()
          ? null
          : new DocumentId(id, name.equals("create") || "create".equalsIgnoreCase(opType));
    }
  }

  /** Beside its action, winston-elasticsearch counts its attempts. */
  record ActionLine(Action action, boolean countsAttempts) {}

  BulkJson(IngestSettings settings, Redactor redactor) {
    this.redactor = redactor;
    this.maxDepth = settings.maxDocumentDepth();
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
            "The document has more than the limit of " + DocumentEncoder.MAX_KEYS + " keys.");
      }
      return parser.nextToken() == null
          ? Optional.empty()
          : Optional.of("More JSON follows the document.");
    } catch (StreamConstraintsException e) {
      return Optional.of(
          "The document nests deeper than %d levels (--max-document-depth).".formatted(maxDepth));
    } catch (JacksonException e) {
      return Optional.of("The document is not valid JSON: " + redactor.explain(e));
    }
  }

  /** Without its action the rest of a request cannot be followed, so a bad one fails all of it. */
  ActionLine action(ByteBuilder line, long lineNumber) {
    try (JsonParser parser = parser(line)) {
      Action action = null;
      boolean countsAttempts = false;
      boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
      for (String key = isObject ? parser.nextName() : null; key != null; key = parser.nextName()) {
        if (parser.nextToken() != JsonToken.START_OBJECT || !ACTIONS.contains(key)) {
          countsAttempts |= key.equals("attempts");
          parser.skipChildren();
        } else if (action == null) {
          action = details(key, parser);
        } else {
          throw badAction(lineNumber, "it names two actions");
        }
      }
      if (action == null) {
        throw badAction(lineNumber, "it names none of index, create, update and delete");
      }
      if (parser.nextToken() != null) {
        throw badAction(lineNumber, "more follows the action");
      }
      return new ActionLine(action, countsAttempts);
    } catch (JacksonException e) {
      throw badAction(lineNumber, "it is not valid JSON: " + redactor.explain(e));
    }
  }

  private static Action details(String name, JsonParser parser) {
    String index = null;
    String id = null;
    String opType = null;
    String pipeline = null;
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      parser.nextToken();
      switch (key) {
        case "_index" -> index = parser.getValueAsString();
        case "_id" -> id = parser.getValueAsString();
        case "op_type" -> opType = parser.getValueAsString();
        case "pipeline" -> pipeline = parser.getValueAsString();
        default -> {}
      }
      parser.skipChildren();
    }
    return new Action(name, index, id, opType, pipeline);
  }

  static SiglakeException badAction(long lineNumber, String problem) {
    return SiglakeException.invalid(
        "Line %d should be an action such as {\"index\":{}}, but %s."
            + " Each document needs an action on the line before it. Nothing was written.",
        lineNumber, problem);
  }

  /** Reads on to the end of the object that has just begun, unless it has. */
  private static boolean hasTooManyKeys(JsonParser parser) {
    int keys = 0;
    while (keys <= DocumentEncoder.MAX_KEYS && !parser.streamReadContext().inRoot()) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_ARRAY) {
        parser.skipChildren();
      }
      keys += token == JsonToken.PROPERTY_NAME ? 1 : 0;
    }
    return keys > DocumentEncoder.MAX_KEYS;
  }

  private JsonParser parser(ByteBuilder json) {
    return factory.createParser(ObjectReadContext.empty(), json.array(), 0, json.length());
  }
}
