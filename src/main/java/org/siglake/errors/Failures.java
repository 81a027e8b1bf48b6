package org.siglake.errors;

import com.google.common.base.Throwables;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.catalina.connector.ClientAbortException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** Turns whatever went wrong into something to tell the caller. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);
  private static final String RETRY_SECONDS = "1";

  /** Apache's client takes a scheme that has no parameter for a malformed challenge. */
  private static final String CHALLENGES = "Bearer realm=\"siglake\", Basic realm=\"siglake\"";

  private Failures() {}

  /** What nobody foresaw is logged here, since its details are not for the caller. */
  public static SiglakeException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SiglakeException foreseen) {
        return foreseen;
      }
      if (cause instanceof InvalidParameterException) {
        return new SiglakeException(
            ErrorCode.INVALID_INPUT,
            "The parameters of the URL cannot be decoded. Percent-encode them as UTF-8, with %25 for a %.",
            failure);
      }
      if (cause instanceof OutOfMemoryException || cause instanceof OutOfMemoryError) {
        return new SiglakeException(
            ErrorCode.UNAVAILABLE,
            "The server is short of memory. Try again, or raise --memory-limit.",
            failure);
      }
    }
    LOG.error("A request failed", failure);
    return new SiglakeException(
        ErrorCode.INTERNAL, "The request failed inside the server; its log says why.", failure);
  }

  /** Logs a failure of work that will be tried again. An outage is worth no stack trace. */
  public static void log(Logger log, String what, Throwable failure) {
    outage(failure)
        .ifPresentOrElse(
            outage -> log.warn("{}. {}", what, outage.getMessage()),
            () -> log.error(what, failure));
  }

  /** For a caller that would otherwise take a failure for damage. */
  public static void throwIfOutage(Throwable failure) {
    Optional<SiglakeException> outage = outage(failure);
    if (outage.isPresent()) {
      throw outage.get();
    }
  }

  /** The cause of a failure, if that is something which is only away for now. */
  public static Optional<SiglakeException> outage(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(SiglakeException.class::isInstance)
        .map(SiglakeException.class::cast)
        .findFirst()
        .filter(cause -> cause.code() == ErrorCode.UNAVAILABLE);
  }

  /**
   * Whether there is nobody to answer, or the answer has begun and must not end as if it were
   * whole. Spring's own test takes any {@code EOFException}, a file's too, for a caller that has
   * left.
   */
  public static boolean isPastAnswering(Exception failure, HttpServletResponse response) {
    return response.isCommitted()
        || failure instanceof ClientAbortException
        || failure instanceof AsyncRequestNotUsableException;
  }

  /** Starts the answer to a failure, with the header that says what can help. */
  public static ResponseEntity.BodyBuilder answer(int status, SiglakeException failure) {
    ResponseEntity.BodyBuilder answer = ResponseEntity.status(status);
    return switch (failure.code()) {
      case UNAVAILABLE, TOO_MANY_REQUESTS -> answer.header(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
      // Some clients send their password only after a challenge.
      case UNAUTHENTICATED -> answer.header(HttpHeaders.WWW_AUTHENTICATE, CHALLENGES);
      default -> answer;
    };
  }
}
