package org.siglake.query.http;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;

/**
 * What the servlet API does not offer: to see that a client has left without writing to it, and to
 * break an answer off. For the request's own thread.
 */
record ClientConnection(Request request) {
  private static final String ATTRIBUTE = ClientConnection.class.getName();

  static ClientConnection of(HttpServletRequest request) {
    return (ClientConnection) requireNonNull(request.getAttribute(ATTRIBUTE));
  }

  /**
   * Ask only once the body has been read. Tomcat reports the end of a connection as input, but
   * unlike the start of a next request it leaves nothing in the buffer.
   */
  boolean isClosed() {
    return hasInput(/* readSocket= */ true) && !hasInput(/* readSocket= */ false);
  }

  /** Closes the connection without the chunk that would end the answer. */
  void breakOff() {
    request.getCoyoteRequest().action(ActionCode.CLOSE_NOW, null);
  }

  private boolean hasInput(boolean readSocket) {
    request.getCoyoteRequest().action(ActionCode.AVAILABLE, readSocket);
    return request.getCoyoteRequest().getAvailable() > 0;
  }

  /** Attaches its connection to each request. */
  @RoleComponent(Roles.QUERY)
  static final class Attacher extends ValveBase
      implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    Attacher() {
      super(/* asyncSupported= */ true);
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
      factory.addContextValves(this);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
      request.setAttribute(ATTRIBUTE, new ClientConnection(request));
      getNext().invoke(request, response);
    }
  }
}
