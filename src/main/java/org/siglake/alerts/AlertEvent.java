package org.siglake.alerts;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Locale;

/** That an alert began to fire, or ceased to. */
record AlertEvent(Instant time, Status status, @JsonUnwrapped Alert alert) {

  enum Status {
    FIRING,
    RESOLVED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
