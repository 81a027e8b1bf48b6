package org.siglake.http;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.condition.RequestCondition;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Makes the port a part of each route, like its path and method. So two ports can give one path
 * different meanings, and on the wrong port a route does not exist.
 */
@Component
record PortRouting(HttpPorts ports) implements WebMvcRegistrations {

  @Override
  public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
    return new RequestMappingHandlerMapping() {
      /** For each method, since Spring asks of a class only if the class has a mapping too. */
      @Override
      protected RequestCondition<?> getCustomMethodCondition(Method route) {
        Class<?> controller = route.getDeclaringClass();
        ServedOn servedOn = controller.getAnnotation(ServedOn.class);
        return new OnPorts(ports, servedOn == null ? Set.of() : Set.of(servedOn.value()));
      }

      /** A 405 would tell of a route that this port does not have. */
      @Override
      protected @Nullable HandlerMethod handleNoMatch(
          Set<RequestMappingInfo> routes, String path, HttpServletRequest request)
          throws ServletException {
        Set<RequestMappingInfo> ofThisPort =
            routes.stream()
                .filter(
                    route -> route.getCustomCondition() instanceof OnPorts on && on.has(request))
                .collect(Collectors.toSet());
        return super.handleNoMatch(ofThisPort, path, request);
      }
    };
  }

  private record OnPorts(HttpPorts open, Set<Port> served) implements RequestCondition<OnPorts> {
    boolean has(HttpServletRequest request) {
      return served.stream().anyMatch(port -> open.isPortOf(port, request));
    }

    @Override
    public OnPorts combine(OnPorts other) {
      return other;
    }

    @Override
    public @Nullable OnPorts getMatchingCondition(HttpServletRequest request) {
      return has(request) ? this : null;
    }

    @Override
    public int compareTo(OnPorts other, HttpServletRequest request) {
      return 0;
    }
  }
}
