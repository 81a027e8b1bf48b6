package org.siglake.sqlapi;

import org.siglake.http.Port;
import org.siglake.platform.Roles;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.security.web.SecurityFilterChain;

/** Who may run queries, and read and cancel jobs. */
@Configuration(proxyBeanMethods = false)
@Profile(Roles.QUERY)
class QuerySecurity {
  @Bean
  SecurityFilterChain queryChain(ChainBuilder chain) {
    return chain
        .on(Port.QUERY)
        .allow(
            Scope.QUERY,
            "/api/v1/sql/**",
            "/api/v1/fields/**",
            "/api/v1/patterns/**",
            "/api/v1/tail",
            "/api/v1/jobs/**")
        .build();
  }
}
