package org.siglake.errors;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a request failed, in terms that each protocol turns into a status of its own. */
public enum ErrorCode {
  INVALID_INPUT(400),
  /** The query is sound, but its plan is over a limit that the caller set. */
  TOO_COSTLY(400),
  UNAUTHENTICATED(401),
  FORBIDDEN(403),
  NOT_FOUND(404),
  /** The client took too long over its request. */
  TOO_SLOW(408),
  ALREADY_EXISTS(409),
  /** The thing is not in a state that allows the request. */
  CONFLICT(409),
  /** The thing is not as the caller last saw it. */
  PRECONDITION_FAILED(412),
  TOO_LARGE(413),
  UNSUPPORTED_ENCODING(415),
  UNPROCESSABLE(422),
  TOO_MANY_REQUESTS(429),
  /** The work was called off. The status is the one that proxies log for a client that left. */
  CANCELLED(499),
  INTERNAL(500),
  NOT_IMPLEMENTED(501),
  /** The catalog, the warehouse or another server does not answer. */
  UNAVAILABLE(503),
  /** The server is starting or stopping, or waits for its operator to mend something. */
  NOT_READY(503),
  OUT_OF_MEMORY(503),
  DISK_FULL(503),
  /** A limit on the work that is under way has been reached. */
  OVERLOADED(503),
  /** Other commits kept coming first. */
  CONTENDED(503),
  /** A commit may or may not have applied. */
  UNCONFIRMED(503),
  /** The answer would lack acknowledged rows. */
  INCOMPLETE(503),
  TIMEOUT(504);

  private final int httpStatus;

  ErrorCode(int httpStatus) {
    this.httpStatus = httpStatus;
  }

  public int httpStatus() {
    return httpStatus;
  }

  public SiglakeException error(String message) {
    return error((Throwable) null, message);
  }

  public SiglakeException error(@Nullable Throwable cause, String message) {
    return new SiglakeException(this, message, cause, null);
  }

  @FormatMethod
  public SiglakeException error(String format, @Nullable Object... values) {
    return error((Throwable) null, format, values);
  }

  @FormatMethod
  public SiglakeException error(
      @Nullable Throwable cause, String format, @Nullable Object... values) {
    return error(cause, String.format(Locale.ROOT, format, values));
  }
}
