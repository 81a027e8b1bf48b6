package org.siglake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.siglake.cli.server.Server;
import org.siglake.cli.server.ServerCommand;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Starts a server command in this JVM, as the command line would. */
public record InProcessServer(Map<String, String> addresses, List<Route> routes, Runnable stop) {
  /** A request that reaches one route. */
  public record Route(String port, String method, String path) {}

  /** For a variable whose pattern refuses a plain word, some that patterns take. */
  private static final List<String> WORDS =
      List.of("x", "_doc", "_create", "_search", "metrics", "profiles", "_template", "_ilm");

  /** Runs a command that must succeed, and returns what it prints. */
  public static String run(List<String> arguments) {
    StringWriter out = new StringWriter();
    PrintWriter printer = new PrintWriter(out, true);
    int status =
        Main.commandLine(Map.of())
            .setOut(printer)
            .setErr(printer)
            .execute(arguments.toArray(String[]::new));
    assertThat(status).as(out::toString).isZero();
    return out.toString();
  }

  public static InProcessServer start(List<String> arguments) {
    return start(arguments, context -> {});
  }

  public static InProcessServer start(
      List<String> arguments, Consumer<GenericApplicationContext> seam) {
    Object command =
        Main.commandLine(Map.of())
            .parseArgs(arguments.toArray(String[]::new))
            .subcommand()
            .commandSpec()
            .userObject();
    Server server = Server.start((ServerCommand) command, seam);
    return new InProcessServer(server.addresses(), routes(server), server::close);
  }

  private static List<Route> routes(Server server) {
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
