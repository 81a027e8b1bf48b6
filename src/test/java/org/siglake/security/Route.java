package org.siglake.security;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.testing.TestServer;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** A request that reaches one route. */
record Route(String port, String method, String path) {
  /** For a variable whose pattern refuses a plain word, some that patterns take. */
  private static final List<String> WORDS =
      List.of("x", "_doc", "_create", "_search", "metrics", "profiles", "_template", "_ilm");

  /** One for every route that is registered. */
  static List<Route> allOf(TestServer server) {
    List<Route> routes = new ArrayList<>();
    server
        .context()
        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .forEach(
            (mapping, handler) -> {
              ServedOn servedOn = handler.getBeanType().getAnnotation(ServedOn.class);
              Set<RequestMethod> methods = mapping.getMethodsCondition().getMethods();
              for (Port port : servedOn == null ? new Port[0] : servedOn.value()) {
                for (RequestMethod method :
                    methods.isEmpty() ? Set.of(RequestMethod.POST) : methods) {
                  mapping
                      .getPatternValues()
                      .forEach(
                          pattern ->
                              routes.add(
                                  new Route(
                                      port.name().toLowerCase(Locale.ROOT),
                                      method.name(),
                                      example(pattern))));
                }
              }
            });
    return routes;
  }

  private static String example(String pattern) {
    return Pattern.compile("\\{\\*?\\w+(?::([^}]*))?}|\\*+")
        .matcher(pattern)
        .replaceAll(
            variable ->
                WORDS.stream()
                    .filter(word -> variable.group(1) == null || word.matches(variable.group(1)))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("Add a word that fits " + pattern)));
  }
}
