package org.siglake.otlp;

import io.grpc.Status;
import org.siglake.errors.SiglakeException;

/** A failure in OTLP's terms. A client retries {@code UNAVAILABLE}, and drops the rest. */
final class OtlpStatus {
  private OtlpStatus() {}

  static Status of(SiglakeException failure) {
    Status status =
        switch (failure.code()) {
          case UNAUTHENTICATED -> Status.UNAUTHENTICATED;
          case FORBIDDEN -> Status.PERMISSION_DENIED;
          case TOO_LARGE -> Status.RESOURCE_EXHAUSTED;
          case TOO_SLOW -> Status.UNAVAILABLE;
          case NOT_IMPLEMENTED -> Status.UNIMPLEMENTED;
          case INTERNAL -> Status.INTERNAL;
          default -> failure.isTransient() ? Status.UNAVAILABLE : Status.INVALID_ARGUMENT;
        };
    return status.withDescription(failure.getMessage());
  }
}
