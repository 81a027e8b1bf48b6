package org.siglake.errors;

import com.google.common.base.Throwables;
import java.util.Optional;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever went wrong into something to tell the caller. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** What nobody foresaw is logged here, since its details are not for the caller. */
  public static SiglakeException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SiglakeException foreseen) {
        return foreseen;
      }
      if (cause instanceof InvalidParameterException) {
        return ErrorCode.INVALID_INPUT.error(
            failure,
            "The parameters of the URL cannot be decoded. Percent-encode them as UTF-8, with %25 for a %.");
      }
      if (cause instanceof OutOfMemoryException || cause instanceof OutOfMemoryError) {
        return ErrorCode.OUT_OF_MEMORY.error(
            failure, "The server is short of memory. Try again, or raise --memory-limit.");
      }
    }
    LOG.error("A request failed", failure);
    return ErrorCode.INTERNAL.error(
        failure, "The request failed inside the server; its log says why.");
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
        .filter(SiglakeException::isTransient);
  }
}
