package org.siglake.errors;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the caller: the value, the rule and the way out. */
public final class SiglakeException extends RuntimeException {

  private final ErrorCode code;
  private final transient @Nullable Place place;

  /** A place in a text, counted from 1. */
  public record Place(int line, int column) {}

  SiglakeException(
      ErrorCode code, String message, @Nullable Throwable cause, @Nullable Place place) {
    super(message, cause);
    this.code = code;
    this.place = place;
  }

  /** A fault at one place in the caller's text. */
  public static SiglakeException invalidAt(Place place, String message) {
    String text = "At line " + place.line() + ", column " + place.column() + ": " + message;
    return new SiglakeException(ErrorCode.INVALID_INPUT, text, null, place);
  }

  public static SiglakeException invalid(String message) {
    return ErrorCode.INVALID_INPUT.error(message);
  }

  @FormatMethod
  public static SiglakeException invalid(String format, @Nullable Object... values) {
    return ErrorCode.INVALID_INPUT.error(format, values);
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return code.httpStatus() == ErrorCode.UNAVAILABLE.httpStatus();
  }

  public ErrorCode code() {
    return code;
  }

  public Optional<Place> place() {
    return Optional.ofNullable(place);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
