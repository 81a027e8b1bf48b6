package org.siglake.changes;

import com.google.common.collect.Comparators;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.http.LimitParameter;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Bean;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@ServedOn(Port.QUERY)
@Tag(name = "Changes")
record ChangeController(ChangeStore store) {
  private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

  record ChangePage(List<Change> changes, boolean more) {}

  @Bean
  static SecurityFilterChain changeChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allow(Scope.ADMIN, "/api/v1/changes").build();
  }

  @GetMapping("/api/v1/changes")
  @Operation(summary = "List who changed or deleted indexes, templates and rows, newest first")
  ChangePage listChanges(
      TenantId tenant,
      @RequestParam(required = false) @Nullable String subject,
      @RequestParam(required = false) @Nullable String target,
      @RequestParam(required = false) @Nullable String before,
      @RequestParam(defaultValue = "100") String limit)
      throws IOException {
    int most = LimitParameter.parse(limit);
    List<Change> found =
        store.newest(
            tenant,
            before == null ? END_OF_TIME : time(before),
            change ->
                (subject == null || change.subject().equals(subject))
                    && (target == null || change.targets().contains(target)),
            most + 1);
    return new ChangePage(found.stream().limit(most).toList(), found.size() > most);
  }

  private static Instant time(String text) {
    try {
      return Comparators.min(
          Comparators.max(OffsetDateTime.parse(text).toInstant(), Instant.EPOCH), END_OF_TIME);
    } catch (DateTimeParseException e) {
      throw SiglakeException.invalid(
          "before is \"%s\", but must be a time such as 2027-01-05T12:00:00Z.", text);
    }
  }
}
