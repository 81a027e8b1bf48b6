package org.siglake.ingest.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;

class PendingRowsTest {
  private final AtomicLong inFlight = new AtomicLong();

  @Test
  void requestWaitsItsTurnWhileOthersHoldTheMemory() {
    try (PendingRows first = new PendingRows(inFlight, 100, 0);
        PendingRows second = new PendingRows(inFlight, 100, 0)) {
      first.reserve(60);
      assertThatThrownBy(() -> second.reserve(60))
          .isInstanceOfSatisfying(
              SiglakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE));
    }
    assertThat(inFlight).hasValue(0);
  }

  @Test
  void requestThatCanNeverFitIsNotAskedToRetry() {
    try (PendingRows only = new PendingRows(inFlight, 100, 0)) {
      assertThatThrownBy(() -> only.reserve(101))
          .hasMessageContaining("--memory-limit")
          .isInstanceOfSatisfying(
              SiglakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TOO_LARGE));
    }
  }
}
