package org.siglake.elastic.setup;

import java.io.InputStream;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.redact.Redactor;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * Refuses the set-up that promises to remove something, since none of it is kept. It streams, as a
 * Beat's template takes megabytes. Thread-safe.
 */
@RoleComponent(Roles.INGEST)
public record SetupCheck(Pipelines pipelines, Redactor redactor) {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxStringLength(65_536).build())
          .build();

  /** Under these the keys are the user's own words. */
  private static final Set<String> FREE_FORM =
      Set.of("properties", "dynamic_templates", "runtime", "aliases", "_meta");

  /** No setting of interest has a longer path. */
  private static final int MAX_PATH = 200;

  private static final Pattern PROCESSOR = Pattern.compile("(\\.pipeline)?\\.processors\\..+");
  private static final Pattern PIPELINE =
      Pattern.compile(".*\\.settings(\\.index)?\\.(default|final)_pipeline");
  private static final Pattern DELETION =
      Pattern.compile(".*\\.(phases\\.delete|actions\\.delete|data_retention)");

  private static final Pattern EXCLUSION =
      Pattern.compile(".*\\.mappings(\\.[^.]+)?\\._source\\.(excludes|includes)");

  public void pipeline(String name, InputStream body) {
    if (!pipelines.mayBeIgnored(name)) {
      read(
          body,
          (path, value) -> {
            if (PROCESSOR.matcher(path).matches()) {
              throw SiglakeException.invalid(Pipelines.neverRuns(name));
            }
          });
    }
  }

  /** Checks a lifecycle policy, a template or a data stream. */
  public void settings(InputStream body) {
    read(
        body,
        (path, value) -> {
          if (DELETION.matcher(path).matches()) {
            throw SiglakeException.invalid(
                "The deletion in %s would never happen, since no lifecycle runs. Take it out, and"
                    + " give the index or its template a retention: see /api/v1/indexes and"
                    + " /api/v1/index-templates on the query port.",
                path.substring(1));
          }
          if (EXCLUSION.matcher(path).matches()) {
            throw SiglakeException.invalid(
                "The fields that %s leaves out would be stored. Take it out, and drop them with --redact.",
                path.substring(1));
          }
          if (PIPELINE.matcher(path).matches()) {
            pipelines.check(value.getValueAsString());
          }
        });
  }

  /** Visits each member that is not null, with the keys that lead to it, each after a dot. */
  private void read(InputStream body, BiConsumer<String, JsonParser> visitor) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), body)) {
      while (parser.nextToken() != null) {
        walk(parser, "", visitor);
      }
    } catch (JacksonException e) {
      throw SiglakeException.invalid("The body is not valid JSON: " + redactor.explain(e));
    }
  }

  private static void walk(JsonParser parser, String path, BiConsumer<String, JsonParser> visitor) {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        walk(parser, path, visitor);
      }
    } else if (parser.hasToken(JsonToken.START_OBJECT)) {
      for (String key = parser.nextName(); key != null; key = parser.nextName()) {
        if (parser.nextToken() == JsonToken.VALUE_NULL
            || FREE_FORM.contains(key)
            || path.length() + key.length() > MAX_PATH) {
          parser.skipChildren();
        } else {
          visitor.accept(path + "." + key, parser);
          walk(parser, path + "." + key, visitor);
        }
      }
    }
  }
}
