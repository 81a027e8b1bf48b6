package org.siglake.catalog;

import org.siglake.http.Port;
import org.siglake.platform.Roles;
import org.siglake.security.ChainBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.security.web.SecurityFilterChain;

/** Who may read and change indexes, lanes and the records of lost rows. */
@Configuration(proxyBeanMethods = false)
@Profile(Roles.QUERY)
class CatalogSecurity {
  @Bean
  SecurityFilterChain catalogChain(ChainBuilder chain) {
    return chain
        .on(Port.QUERY)
        .allowManaging(
            "/api/v1/indexes/**", "/api/v1/tables", "/api/v1/lanes", "/api/v1/lost-rows/**")
        .build();
  }
}
