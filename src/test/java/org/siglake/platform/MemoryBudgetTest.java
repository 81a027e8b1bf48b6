package org.siglake.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.springframework.util.unit.DataSize;

class MemoryBudgetTest {
  @ParameterizedTest
  @ValueSource(longs = {768, 1024, 4096, 262_144})
  void theSharesFitIntoTheHeapAndAllIntoTheLimit(long megabytes) {
    MemoryBudget budget = new MemoryBudget(DataSize.ofMegabytes(megabytes));
    long outsideTheHeap =
        budget.arrowBytes() + budget.engineBytes() + budget.drainBytes() + budget.rowGroupBytes();

    assertThat(Stream.of(HeapShare.values()).mapToLong(budget::bytesFor).sum())
        .isLessThanOrEqualTo(budget.heapBytes());
    assertThat(MemoryBudget.RUNTIME_BYTES + budget.heapBytes() + outsideTheHeap)
        .isLessThanOrEqualTo(budget.limit().toBytes());
  }
}
