package org.siglake.tenancy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Hands the caller's tenant to each controller method that takes a {@link TenantId}. */
@Component
final class TenantArguments implements HandlerMethodArgumentResolver, WebMvcConfigurer {
  static {
    // It is no parameter that a caller gives, so the description of the API must not list it.
    SpringDocUtils.getConfig().addRequestWrapperToIgnore(TenantId.class);
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(this);
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.getParameterType() == TenantId.class;
  }

  @Override
  public TenantId resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    return Tenants.of(request.getHeader(Tenants.SCOPE_HEADER));
  }
}
