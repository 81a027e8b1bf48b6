package org.siglake.query.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.QueryService;
import org.siglake.security.Identity;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** Joins a servlet request to the {@link QueryService}. Thread-safe. */
@RoleComponent(Roles.QUERY)
public record HttpQueries(QueryService service, JsonMapper mapper) {

  /** A failure gets its own status, or else breaks off the answer that has begun. */
  public void serve(
      Identity caller,
      String endpoint,
      HttpServletRequest request,
      HttpServletResponse response,
      QueryService.Handler handler) {
    ClientConnection client = ClientConnection.of(request);
    try {
      service.serve(caller, endpoint, client::isClosed, handler);
    } catch (SiglakeException failure) {
      if (response.isCommitted()) {
        client.breakOff();
        return;
      }
      if (response.getContentType() != null) {
        response.reset();
      }
      throw failure;
    }
  }

  /** For a route that calls the service itself. Ask it only on the request's thread. */
  public static BooleanSupplier hasLeft(HttpServletRequest request) {
    return ClientConnection.of(request)::isClosed;
  }

  /** The parameters of a request, decoded, so that a search of the audit finds what was typed. */
  public static String describe(Map<String, String[]> parameters) {
    return parameters.entrySet().stream()
        .flatMap(
            parameter ->
                Stream.of(parameter.getValue()).map(value -> parameter.getKey() + "=" + value))
        .collect(Collectors.joining("&"));
  }

  /** For a handler, whose request keeps its place in the queue until its last byte. */
  public void send(HttpServletResponse response, Object body) throws IOException {
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.getOutputStream().write(mapper.writeValueAsBytes(body));
  }
}
