package org.siglake.retention.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiskReserveTest {
  @Test
  void takesAHundredthOfASmallDisk() {
    assertThat(8 * DiskReserve.sliceBytes(100_000_000)).isEqualTo(1_000_000);
    assertThat(8 * DiskReserve.sliceBytes(Long.MAX_VALUE)).isEqualTo(16 << 20);
  }
}
