package org.siglake.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.Pipeline;
import org.siglake.compaction.PipelineFixture;

class ReadAheadTest extends PipelineFixture {
  @Test
  void committedRowsLeaveACacheThatIsFillingUp() throws IOException {
    String wide = "{\"n\":%d,\"text\":\"" + "x".repeat(8000) + "\"}";
    pipeline.send(IntStream.range(0, 1200).mapToObj(wide::formatted).toArray(String[]::new));
    MappedBatches cache = pipeline.beans.get(MappedBatches.class);
    assertThat(Pipeline.visible(pipeline.view(Pipeline.LANE.index()))).hasSize(1200);
    assertThat(cache.isFillingUp()).isTrue();

    pipeline.compactor().drainAll();

    await().until(() -> !cache.isFillingUp());
  }
}
