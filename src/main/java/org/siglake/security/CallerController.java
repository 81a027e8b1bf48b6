package org.siglake.security;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springframework.context.annotation.Bean;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;

/** Tells a client whose rows it is being shown. */
@ServedOn(Port.QUERY)
@Tag(name = "Security")
final class CallerController {
  private static final String CALLER = "/api/v1/caller";

  record CallerBody(String tenant, String subject) {}

  @Bean
  static SecurityFilterChain callerChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allowManaging(CALLER).build();
  }

  @GetMapping(CALLER)
  @Operation(summary = "Tell the tenant and the subject of the request's token")
  CallerBody caller(Identity caller) {
    return new CallerBody(caller.tenant().value(), caller.subject());
  }
}
