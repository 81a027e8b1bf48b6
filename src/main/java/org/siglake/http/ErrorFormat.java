package org.siglake.http;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.siglake.errors.SiglakeException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;

/** How one protocol words a failure, whether its security chain or one of its routes has met it. */
public interface ErrorFormat {
  ResponseEntity<?> answer(SiglakeException failure, HttpServletRequest request) throws IOException;

  /** Answers a request that fits no route, by its path, its method or its parameters. */
  default ResponseEntity<?> unrouted(ErrorResponse refusal, HttpServletRequest request)
      throws IOException {
    return ErrorAnswers.unrouted(refusal, request);
  }

  /** Starts the answer to a failure, with the header that says what can help. */
  static ResponseEntity.BodyBuilder start(int status, SiglakeException failure) {
    ResponseEntity.BodyBuilder answer = ResponseEntity.status(status);
    if (failure.isTransient()) {
      return answer.header(HttpHeaders.RETRY_AFTER, "1");
    }
    return switch (failure.code()) {
      case TOO_MANY_REQUESTS -> answer.header(HttpHeaders.RETRY_AFTER, "1");
      // Some clients send their password only after a challenge, and Apache's takes a scheme that
      // has no parameter for a malformed one.
      case UNAUTHENTICATED ->
          answer.header(
              HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"siglake\", Basic realm=\"siglake\"");
      default -> answer;
    };
  }
}
