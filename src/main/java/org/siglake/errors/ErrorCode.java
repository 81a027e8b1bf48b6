package org.siglake.errors;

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
  TOO_LARGE(413),
  UNSUPPORTED_ENCODING(415),
  UNPROCESSABLE(422),
  TOO_MANY_REQUESTS(429),
  /** The work was called off. The status is the one that proxies log for a client that left. */
  CANCELLED(499),
  INTERNAL(500),
  NOT_IMPLEMENTED(501),
  /**
   * Memory, the disk or the catalog cannot take the work now. The same request may succeed later.
   */
  UNAVAILABLE(503),
  TIMEOUT(504);

  private final int httpStatus;

  ErrorCode(int httpStatus) {
    this.httpStatus = httpStatus;
  }

  public int httpStatus() {
    return httpStatus;
  }
}
