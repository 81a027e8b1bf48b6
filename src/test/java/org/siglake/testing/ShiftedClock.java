package org.siglake.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The system's clock, set forward at will. File times and snapshots keep the true time. */
public final class ShiftedClock extends Clock {
  private volatile Duration shift = Duration.ZERO;

  public void setShift(Duration next) {
    shift = next;
  }

  public void advance(Duration step) {
    shift = shift.plus(step);
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(shift);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
