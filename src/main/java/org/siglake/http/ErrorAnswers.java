package org.siglake.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.NoHandlerFoundException;

/** Answers the failures of every route that has no error format of its own. */
@RestControllerAdvice
public final class ErrorAnswers {
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Body(String error, int code, @Nullable Integer line, @Nullable Integer column) {}

  @ExceptionHandler
  ResponseEntity<Body> noRoute(NoHandlerFoundException e) {
    return answer(
        new SiglakeException(
            ErrorCode.NOT_FOUND,
            "This port has no route %s %s. Ingest, queries and metrics each have a port of their own."
                .formatted(e.getHttpMethod(), e.getRequestURL())));
  }

  @ExceptionHandler
  ResponseEntity<Body> failed(Exception e, HttpServletResponse response) throws Exception {
    if (Failures.isPastAnswering(e, response)) {
      throw e;
    }
    if (e instanceof ErrorResponse refusal) {
      int status = refusal.getStatusCode().value();
      return ResponseEntity.status(status)
          .headers(refusal.getHeaders())
          .contentType(MediaType.APPLICATION_JSON)
          .body(new Body(String.valueOf(refusal.getBody().getDetail()), status, null, null));
    }
    return answer(Failures.explain(e));
  }

  private static ResponseEntity<Body> answer(SiglakeException failure) {
    int status = failure.code().httpStatus();
    return Failures.answer(status, failure)
        .contentType(MediaType.APPLICATION_JSON)
        .body(
            new Body(
                failure.getMessage(),
                status,
                failure.place().map(SiglakeException.Place::line).orElse(null),
                failure.place().map(SiglakeException.Place::column).orElse(null)));
  }
}
