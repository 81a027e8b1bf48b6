package org.siglake.saved;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexPattern;

/**
 * A search of an index, or else a query in SQL.
 *
 * @param range as the page has it: {@code 15m} and the like, {@code all}, or {@code FROM/TO}
 * @param pinned whether the dashboard shows it
 */
@Schema(requiredProperties = "name")
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(
    value = {"id", "etag", "author", "updated_at"},
    allowGetters = true)
record SavedSearch(
    String name,
    @Nullable String sql,
    @Override @Nullable String index,
    @Nullable String search,
    @Nullable List<FieldFilter> filters,
    @Nullable List<String> columns,
    @Nullable String range,
    boolean pinned)
    implements Definition {

  private static final int MAX_NAME = 200;

  /** A value that a field must have, or with {@code not} must not. */
  record FieldFilter(String field, String value, boolean not) {
    FieldFilter {
      ConfigJson.require(field, "field");
      ConfigJson.require(value, "value");
    }
  }

  SavedSearch {
    ConfigJson.require(name, "name");
    if (name.isBlank() || name.length() > MAX_NAME) {
      throw SiglakeException.invalid("The name must have 1 to %d characters.", MAX_NAME);
    }
    if (sql == null
        ? index == null
        : Stream.of(index, search, filters, columns, range).anyMatch(Objects::nonNull)) {
      throw SiglakeException.invalid(
          "Give either \"sql\", or \"index\" with any of \"search\", \"filters\", \"columns\" and \"range\".");
    }
    if (range != null && !range.matches("|all|5m|15m|1h|6h|24h|7d|30d|\\d{4}-[^/]+/\\d{4}-[^/]+")) {
      throw SiglakeException.invalid(
          "\"range\" is \"%s\", but must be 5m, 15m, 1h, 6h, 24h, 7d, 30d, all or FROM/TO.", range);
    }
    index = index == null ? null : IndexPattern.parse(index).text();
  }

  @Override
  public String query() {
    return requireNonNullElse(sql, requireNonNullElse(search, ""));
  }
}
