package org.siglake.platform;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the caller: the value, the rule and the way out. */
public final class SiglakeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  public SiglakeException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public SiglakeException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public static SiglakeException invalid(String message) {
    return new SiglakeException(ErrorCode.INVALID_INPUT, message);
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
