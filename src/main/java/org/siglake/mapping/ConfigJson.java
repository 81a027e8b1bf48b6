package org.siglake.mapping;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.JsonFaults;
import org.siglake.errors.SiglakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** Configs as JSON, the form in which they are sent and stored. Reading is strict. */
public final class ConfigJson {
  /** No config is this long, so a caller need read no further. */
  public static final int ENOUGH_BYTES = 4 * 1024 * 1024;

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .changeDefaultNullHandling(nulls -> JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .build();

  private ConfigJson() {}

  public static String write(Record value) {
    return JSON.writeValueAsString(value);
  }

  /** Reads and validates a config; what is wrong with it becomes an error that names the key. */
  public static <T> T read(byte[] json, Class<T> type) {
    if (json.length >= ENOUGH_BYTES) {
      throw ErrorCode.TOO_LARGE.error("A config must be shorter than 4 MiB.");
    }
    try {
      T config = JSON.readValue(json, type);
      if (config == null) {
        throw SiglakeException.invalid("The config must be one JSON object.");
      }
      return config;
    } catch (JacksonException e) {
      throw ErrorCode.INVALID_INPUT.error(e, explain(e));
    }
  }

  /** Jackson passes null for an absent key, whatever the record declares. */
  public static void require(@Nullable Object value, String key) {
    if (value == null) {
      throw SiglakeException.invalid("The key \"%s\" is required.", key);
    }
  }

  public static void requireSameId(String key, String inBody, String inPath) {
    if (!inBody.equals(inPath)) {
      throw SiglakeException.invalid(
          "%s is \"%s\" in the body, but \"%s\" in the path. They must be equal.",
          key, inBody, inPath);
    }
  }

  private static String explain(JacksonException e) {
    String path = path(e);
    if (e.getCause() instanceof SiglakeException rule) {
      return path.isEmpty() ? rule.getMessage() : "In %s: %s".formatted(path, rule.getMessage());
    }
    if (e instanceof UnrecognizedPropertyException unknown) {
      return "Unknown key %s. The keys here are %s."
          .formatted(path, choices(unknown.getKnownPropertyIds().toArray()));
    }
    if (e instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return "%s must be %s."
          .formatted(path.isEmpty() ? "The config" : path, describe(mismatch.getTargetType()));
    }
    if (e instanceof InputCoercionException) {
      return "%s is out of range.".formatted(path);
    }
    TokenStreamLocation at = requireNonNullElse(e.getLocation(), TokenStreamLocation.NA);
    return "The config is not valid JSON at line %d, column %d: %s"
        .formatted(at.getLineNr(), at.getColumnNr(), JsonFaults.reason(e));
  }

  private static String path(JacksonException e) {
    StringBuilder path = new StringBuilder();
    for (JacksonException.Reference step : e.getPath()) {
      if (step.getPropertyName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getPropertyName());
      }
    }
    return path.toString();
  }

  private static String describe(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + choices(type.getEnumConstants());
    }
    if (type == String.class || (type.isRecord() && type.getRecordComponents().length == 1)) {
      return "a string";
    }
    if (type == boolean.class || type == Boolean.class) {
      return "true or false";
    }
    if (type == long.class || type == int.class) {
      return "a whole number";
    }
    return List.class.isAssignableFrom(type) ? "an array" : "one JSON object";
  }

  private static String choices(Object[] choices) {
    return Arrays.stream(choices).map(Object::toString).sorted().collect(Collectors.joining(", "));
  }
}
