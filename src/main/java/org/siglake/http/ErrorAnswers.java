package org.siglake.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.catalina.connector.ClientAbortException;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.servlet.NoHandlerFoundException;

/** Answers each failure in the {@link ErrorFormat} of its request, or else in Siglake's own. */
@RestControllerAdvice
public final class ErrorAnswers {
  public static final ErrorFormat STANDARD = (failure, request) -> standard(failure);

  private static final String FORMAT = ErrorFormat.class.getName();

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Body(String error, int code, @Nullable Integer line, @Nullable Integer column) {}

  public static void use(ErrorFormat format, HttpServletRequest request) {
    request.setAttribute(FORMAT, format);
  }

  @ExceptionHandler
  ResponseEntity<?> failed(Exception e, HttpServletRequest request, HttpServletResponse response)
      throws Exception {
    // There is nobody to answer, or the answer has begun and must not end as if it were whole.
    // Spring's own test takes any EOFException, a file's too, for a caller that has left.
    if (response.isCommitted()
        || e instanceof ClientAbortException
        || e instanceof AsyncRequestNotUsableException) {
      throw e;
    }
    ErrorFormat format = request.getAttribute(FORMAT) instanceof ErrorFormat own ? own : STANDARD;
    return e instanceof ErrorResponse refusal
        ? format.unrouted(refusal, request)
        : format.answer(Failures.explain(e), request);
  }

  static ResponseEntity<Body> unrouted(ErrorResponse refusal, HttpServletRequest request) {
    int status = refusal.getStatusCode().value();
    String message =
        refusal instanceof NoHandlerFoundException
            ? "This port has no route %s %s. Ingest, queries and metrics each have a port of their own."
                .formatted(request.getMethod(), request.getRequestURI())
            : String.valueOf(refusal.getBody().getDetail());
    return ResponseEntity.status(status)
        .headers(refusal.getHeaders())
        .contentType(MediaType.APPLICATION_JSON)
        .body(new Body(message, status, null, null));
  }

  private static ResponseEntity<Body> standard(SiglakeException failure) {
    int status = failure.code().httpStatus();
    return ErrorFormat.start(status, failure)
        .contentType(MediaType.APPLICATION_JSON)
        .body(
            new Body(
                failure.getMessage(),
                status,
                failure.place().map(SiglakeException.Place::line).orElse(null),
                failure.place().map(SiglakeException.Place::column).orElse(null)));
  }
}
