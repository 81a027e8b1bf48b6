package org.siglake.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.Pipeline;
import org.siglake.compaction.PipelineFixture;
import org.siglake.testing.Seeds;

class ReadAheadTest extends PipelineFixture {
  @Test
  void committedRowsLeaveACacheThatIsFillingUp() throws IOException {
    String wide = "{\"n\":%d,\"text\":\"%s\"}";
    Random random = Seeds.random();
    pipeline.send(
        IntStream.range(0, 1200)
            .mapToObj(n -> wide.formatted(n, HexFormat.of().formatHex(noise(random))))
            .toArray(String[]::new));
    MappedBatches cache = pipeline.beans.get(MappedBatches.class);
    assertThat(Pipeline.visible(pipeline.view(Pipeline.LANE.index()))).hasSize(1200);
    assertThat(cache.isFillingUp()).isTrue();

    pipeline.compactor().drainAll();

    await().until(() -> !cache.isFillingUp());
  }

  /** The cache keeps attributes compressed. */
  private static byte[] noise(Random random) {
    byte[] bytes = new byte[7000];
    random.nextBytes(bytes);
    return bytes;
  }
}
