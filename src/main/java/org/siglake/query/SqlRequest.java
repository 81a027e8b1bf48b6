package org.siglake.query;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.platform.SiglakeException;
import org.siglake.sql.Query;
import org.siglake.tenancy.TenantId;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** The body of {@code POST /api/v1/sql}. */
@Schema(requiredProperties = "query")
record SqlRequest(
    @Nullable String query,
    @Nullable String format,
    @Nullable Boolean defaultOrder,
    @Nullable String priority,
    @Nullable Boolean dryRun,
    @Nullable Map<String, Object> limits) {
  private static final String EXAMPLE = " Send a JSON object such as {\"query\": \"SELECT 1\"}.";

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  static SqlRequest parse(byte[] body) {
    try {
      SqlRequest request = JSON.readValue(body, SqlRequest.class);
      if (request == null) {
        throw SiglakeException.invalid("The body is null." + EXAMPLE);
      }
      return request;
    } catch (UnrecognizedPropertyException e) {
      throw SiglakeException.invalid(
          "Unknown key \"%s\". The keys are query, format and default_order."
              .formatted(e.getPropertyName()));
    } catch (MismatchedInputException e) {
      throw SiglakeException.invalid(
          e.getPath().isEmpty()
              ? "The body is not a JSON object." + EXAMPLE
              : "The value of \"%s\" has the wrong type."
                  .formatted(e.getPath().get(0).getPropertyName()));
    } catch (JacksonException e) {
      throw SiglakeException.invalid("The body is not valid JSON." + EXAMPLE);
    }
  }

  Query toQuery(TenantId tenant) {
    if (query == null) {
      throw SiglakeException.invalid("The body has no \"query\"." + EXAMPLE);
    }
    requireOnly("format", format, "records");
    requireOnly("priority", priority, "interactive");
    requireOnly("dry_run", dryRun, false);
    if (limits != null && !limits.isEmpty()) {
      throw SiglakeException.invalid("\"limits\" is not supported. Use LIMIT in the query.");
    }
    return new Query(tenant, query, requireNonNullElse(defaultOrder, true));
  }

  private static void requireOnly(String key, @Nullable Object value, Object supported) {
    if (value != null && !value.equals(supported)) {
      throw SiglakeException.invalid(
          "\"%s\" cannot be %s: only %s is supported.".formatted(key, value, supported));
    }
  }
}
