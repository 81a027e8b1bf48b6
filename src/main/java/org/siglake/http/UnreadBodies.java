package org.siglake.http;

import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.springframework.http.HttpHeaders;

/** Sends each answer, and then sees to the part of the request's body that nobody has read. */
final class UnreadBodies extends ValveBase {
  UnreadBodies() {
    super(true);
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    PacedBody body = (PacedBody) request.getCoyoteRequest().getInputBuffer();
    // A request that Tomcat could not parse has no body to find the end of.
    boolean parsed = !response.isError();
    try {
      getNext().invoke(request, response);
      boolean hasBody =
          request.getContentLengthLong() > 0
              || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
      if (parsed && hasBody && !request.isAsync()) {
        response.finishResponse();
        body.discardRest();
      }
    } finally {
      body.endRequest();
    }
  }
}
