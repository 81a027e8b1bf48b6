package org.siglake.elastic;

import jakarta.servlet.http.HttpServletRequest;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorFormat;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;
import tools.jackson.databind.json.JsonMapper;

/** Answers failures in Elasticsearch's shape. */
record ElasticErrors(JsonMapper json) implements ErrorFormat {
  @Override
  public ResponseEntity<byte[]> answer(SiglakeException failure, HttpServletRequest request) {
    ElasticError error = ElasticError.of(failure);
    byte[] body = json.writeValueAsBytes(error.body());
    ResponseEntity.BodyBuilder answer =
        ErrorFormat.start(error.status(), failure).contentType(MediaType.APPLICATION_JSON);
    if (failure.isTransient() && Sender.of(request) == Sender.RSYSLOG) {
      // rsyslog drops its messages on any whole answer, whatever the status, and sends them again
      // only if the transfer fails. So it is promised one byte more than it gets.
      answer.contentLength(body.length + 1L).header(HttpHeaders.CONNECTION, "close");
    }
    return answer.body(body);
  }

  /** Nearly any path fits some route as an index name, so a 405 would mislead. */
  @Override
  public ResponseEntity<byte[]> unrouted(ErrorResponse refusal, HttpServletRequest request) {
    String message =
        ("This port has no route %s %s. It takes documents at POST /_bulk and POST /INDEX/_doc;"
                + " SQL and index management are on the query port.")
            .formatted(request.getMethod(), request.getRequestURI());
    return answer(ErrorCode.NOT_FOUND.error(message), request);
  }
}
