package org.siglake.elastic;

import io.swagger.v3.oas.annotations.media.Schema;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;

/** An error as Elasticsearch's clients expect it. */
record ElasticError(int status, String type, String reason) {
  private static final int TOO_MANY_REQUESTS = 429;

  static final ElasticError KNOWN_ID =
      new ElasticError(
          ErrorCode.ALREADY_EXISTS.httpStatus(),
          "version_conflict_engine_exception",
          "A document with this _id already exists, and this one was not stored. Give each document an id of its own, or none.");

  static ElasticError of(SiglakeException failure) {
    if (failure.isTransient()) {
      // Some shippers retry no status but 429.
      return new ElasticError(
          TOO_MANY_REQUESTS, "es_rejected_execution_exception", failure.getMessage());
    }
    String type =
        switch (failure.code()) {
          case UNAUTHENTICATED, FORBIDDEN -> "security_exception";
          case NOT_FOUND -> "resource_not_found_exception";
          case NOT_IMPLEMENTED -> "unsupported_operation_exception";
          case TIMEOUT -> "timeout_exception";
          case INTERNAL -> "exception";
          default -> "illegal_argument_exception";
        };
    return new ElasticError(failure.code().httpStatus(), type, failure.getMessage());
  }

  /** An item that can never succeed. With any status but 400, some shippers retry it for ever. */
  static ElasticError ofItem(String type, String reason) {
    return new ElasticError(ErrorCode.INVALID_INPUT.httpStatus(), type, reason);
  }

  Cause cause() {
    return new Cause(type, reason);
  }

  Body body() {
    return new Body(cause(), status);
  }

  @Schema(name = "ElasticCause")
  record Cause(String type, String reason) {}

  @Schema(name = "ElasticError")
  record Body(Cause error, int status) {}
}
