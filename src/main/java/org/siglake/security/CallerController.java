package org.siglake.security;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.IndexPattern;
import org.springframework.context.annotation.Bean;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;

/** Tells a client whose rows it is being shown. */
@ServedOn(Port.QUERY)
@Tag(name = "Security")
final class CallerController {
  private static final String CALLER = "/api/v1/caller";

  /**
   * The holder of a token.
   *
   * @param indexes those that it may read, or null for all
   */
  record CallerBody(
      String tenant,
      String subject,
      @Nullable String email,
      Set<Scope> scopes,
      @Nullable List<IndexPattern> indexes) {}

  @Bean
  static SecurityFilterChain callerChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allowManaging(CALLER).build();
  }

  @GetMapping(CALLER)
  @Operation(summary = "Tell the tenant, the subject and the rights of the request's token")
  CallerBody caller(Identity caller) {
    return new CallerBody(
        caller.tenant().value(),
        caller.subject(),
        caller.email(),
        RequestIdentity.rights().keySet(),
        caller.limit().patterns());
  }
}
