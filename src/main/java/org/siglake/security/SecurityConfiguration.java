package org.siglake.security;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.regex.Pattern;
import org.siglake.mapping.Access;
import org.siglake.tenancy.TenantId;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.DelegatingFilterProxyRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.context.AbstractSecurityWebApplicationInitializer;
import org.springframework.security.web.firewall.DefaultHttpFirewall;
import org.springframework.security.web.firewall.FirewalledRequest;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.util.matcher.AnyRequestMatcher;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** What the protocols' security chains share, and the chain that comes after them all. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@EnableWebSecurity
class SecurityConfiguration implements WebMvcConfigurer {
  /** The one route whose path has a name that senders choose, which may have a slash. */
  private static final Pattern NAME_IN_PATH =
      Pattern.compile("/api/v1/jaeger/[\\w-]+/api/services/[^/]+/operations");

  static {
    // No caller gives these parameters, so the description of the API must not list them.
    SpringDocUtils.getConfig()
        .addRequestWrapperToIgnore(TenantId.class, Access.class, Identity.class);
  }

  /** Only for a request's first dispatch: one that resumes it is not judged again. */
  @Bean
  static DelegatingFilterProxyRegistrationBean securityFilter() {
    return new DelegatingFilterProxyRegistrationBean(
        AbstractSecurityWebApplicationInitializer.DEFAULT_FILTER_NAME);
  }

  /** So a route that no chain states does not exist. */
  @Bean
  @Order(Ordered.LOWEST_PRECEDENCE)
  SecurityFilterChain lastChain(ChainBuilder chain) {
    return chain.build(AnyRequestMatcher.INSTANCE);
  }

  /**
   * The strict one refuses a document's id that has a semicolon or a percent sign. Chains and
   * controllers match the same parsed path, so no spelling makes them disagree.
   */
  @Bean
  HttpFirewall firewall() {
    DefaultHttpFirewall strict = new DefaultHttpFirewall();
    DefaultHttpFirewall lenient = new DefaultHttpFirewall();
    lenient.setAllowUrlEncodedSlash(true);
    return new DefaultHttpFirewall() {
      @Override
      public FirewalledRequest getFirewalledRequest(HttpServletRequest request) {
        return (NAME_IN_PATH.matcher(request.getRequestURI()).matches() ? lenient : strict)
            .getFirewalledRequest(request);
      }
    };
  }

  @Bean
  SecurityObservationSettings noSecurityMetrics() {
    return SecurityObservationSettings.noObservations();
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(new RequestIdentity());
  }
}
