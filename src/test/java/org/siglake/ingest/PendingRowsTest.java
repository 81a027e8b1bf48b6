package org.siglake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.SlowClients;
import org.siglake.tenancy.TenantId;
import org.springframework.util.unit.DataSize;

class PendingRowsTest {
  private final SlowClients slowClients = new SlowClients(Duration.ofHours(1));
  private final IngestMemory memory = new IngestMemory(100, slowClients);

  @AfterEach
  void stop() {
    slowClients.close();
  }

  @Test
  void requestWaitsItsTurnWhileOthersHoldTheMemory() {
    try (PendingRows first = new PendingRows(memory, TenantId.DEFAULT, 0);
        PendingRows second = new PendingRows(memory, TenantId.DEFAULT, 0)) {
      first.reserve(60);

      assertThatThrownBy(() -> second.reserve(60))
          .isInstanceOfSatisfying(
              SiglakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.OVERLOADED));
    }
    assertThat(memory.used()).isZero();
  }

  @Test
  void requestThatCanNeverFitIsNotAskedToRetry() {
    try (PendingRows only = new PendingRows(memory, TenantId.DEFAULT, 0)) {
      assertThatThrownBy(() -> only.reserve(101))
          .hasMessageContaining("--memory-limit")
          .isInstanceOfSatisfying(
              SiglakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TOO_LARGE));
    }
  }

  @Test
  void oneTenantLeavesRoomForOthers() {
    new PendingRows(memory, TenantId.DEFAULT, 0).reserve(88);

    assertThatThrownBy(() -> new PendingRows(memory, TenantId.DEFAULT, 0).reserve(1))
        .hasMessageContaining("Try again");
    new PendingRows(memory, new TenantId("other"), 0).reserve(12);
    assertThat(memory.used()).isEqualTo(100);
  }

  @Test
  void slowClientGivesWayToARequestThatNeedsItsMemory() {
    PendingRows slow = new PendingRows(memory, TenantId.DEFAULT, 0);
    slow.reserve(80);
    slowClients.watch(reason -> slow.close()).startWaiting();

    await()
        .ignoreExceptions()
        .untilAsserted(() -> new PendingRows(memory, TenantId.DEFAULT, 0).reserve(60));
    assertThat(memory.used()).isEqualTo(60);
  }

  @Test
  void bytesMoveFromTheTransportToTheBuffersAsTheyAreRead() throws IOException {
    try (PendingRows pending = new PendingRows(memory, TenantId.DEFAULT, 0)) {
      pending.reserveInTransport(50);
      InputStream body =
          pending.metered(new ByteArrayInputStream(new byte[50]), DataSize.ofBytes(15));

      body.readNBytes(10);
      assertThat(memory.used()).isEqualTo(40 + 2 * 10);
      body.readAllBytes();
      assertThat(memory.used()).isEqualTo(2 * 15);
    }
  }
}
