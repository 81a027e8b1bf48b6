package org.siglake.security.tokens;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexLimit;
import org.siglake.security.Caller;
import org.siglake.security.Scope;
import org.siglake.tenancy.TenantId;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads the file of static tokens. No error quotes the file, since any word of it may be a secret.
 */
final class TokenFile {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  private TokenFile() {}

  record Entry(
      @Nullable String token,
      @Nullable String subject,
      @Nullable String tenant,
      @Nullable List<Scope> scopes,
      @Nullable List<String> indexes) {}

  static Map<String, Caller> parse(byte[] json) {
    Map<String, Caller> callers = new HashMap<>();
    for (Entry entry : entries(json)) {
      String place = "entry " + (callers.size() + 1);
      if (entry == null
          || entry.token() == null
          || entry.token().isBlank()
          || entry.subject() == null) {
        throw SiglakeException.invalid(place + " needs a token and a subject.");
      }
      TenantId tenant =
          entry.tenant() == null
              ? null
              : TenantId.tryParse(entry.tenant())
                  .orElseThrow(
                      () -> SiglakeException.invalid(place + " has an invalid tenant id."));
      Set<Scope> scopes =
          entry.scopes() == null || entry.scopes().isEmpty() ? null : new HashSet<>(entry.scopes());
      Caller caller = new Caller(entry.subject(), null, tenant, scopes, limits(entry, place));
      if (callers.put(entry.token().strip(), caller) != null) {
        throw SiglakeException.invalid(place + " repeats the token of an earlier one.");
      }
    }
    return callers;
  }

  private static Map<Scope, IndexLimit> limits(Entry entry, String place) {
    if (entry.indexes() == null) {
      return Map.of();
    }
    try {
      IndexLimit limit = IndexLimit.of(Lists.transform(entry.indexes(), Strings::nullToEmpty));
      return Maps.toMap(EnumSet.allOf(Scope.class), scope -> limit);
    } catch (SiglakeException quotesTheFile) {
      throw SiglakeException.invalid(
          place + " has an index that is no id, and no pattern such as app-*.");
    }
  }

  private static Entry[] entries(byte[] json) {
    try {
      return Optional.ofNullable(JSON.readValue(json, Entry[].class))
          .orElseThrow(() -> SiglakeException.invalid("it must be a JSON array."));
    } catch (JacksonException e) {
      TokenStreamLocation at = requireNonNullElse(e.getLocation(), TokenStreamLocation.NA);
      throw SiglakeException.invalid(
          "it goes wrong at line %d, column %d. It must be a JSON array of objects with token,"
              + " subject, tenant, scopes and indexes, and the scopes are %s.",
          at.getLineNr(), at.getColumnNr(), List.of(Scope.values()));
    }
  }
}
