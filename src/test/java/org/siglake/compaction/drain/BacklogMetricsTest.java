package org.siglake.compaction.drain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.compaction.Pipeline.row;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.Pipeline;
import org.siglake.compaction.PipelineFixture;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.wal.Lane;

class BacklogMetricsTest extends PipelineFixture {
  private static final Lane NOWHERE = new Lane(TenantId.DEFAULT, new IndexId("nowhere"));

  private BacklogMetrics metrics;

  @BeforeEach
  void watch() {
    metrics = pipeline.beans.fresh(BacklogMetrics.class);
  }

  @Test
  void lagIsTheAgeOfTheOldestSegmentThatHasATable() throws IOException {
    fill(NOWHERE);
    pipeline.clock.advance(Duration.ofHours(1));
    fill(Pipeline.LANE);
    pipeline.clock.advance(Duration.ofSeconds(20));
    fill(Pipeline.LANE);
    metrics.survey();

    assertThat(lag()).isEqualTo(20);
    assertThat(gauge("siglake.compactor.waiting.segments")).isEqualTo(3);
    assertThat(List.of(lanes("draining"), lanes("unresolved"))).containsExactly(1.0, 1.0);

    pipeline.compactor().drainAll();
    metrics.survey();

    assertThat(lag()).isZero();
    assertThat(gauge("siglake.compactor.waiting.segments")).isEqualTo(1);
    assertThat(List.of(lanes("draining"), lanes("unresolved"))).containsExactly(0.0, 1.0);
  }

  @Test
  void lagRisesWhileTheCatalogIsDown() throws IOException {
    fill(NOWHERE);
    metrics.survey();
    pipeline.clock.advance(Duration.ofHours(1));
    fill(Pipeline.LANE);
    pipeline.close();
    metrics.survey();
    pipeline.clock.advance(Duration.ofMinutes(10));

    assertThat(lag()).isEqualTo(600);
    assertThat(lanes("unresolved")).isEqualTo(1);
  }

  @Test
  void anUnreadableSegmentLagsFromWhenItWasMet() throws IOException {
    fill(Pipeline.LANE);
    Damage.giveNewerVersion(pipeline.segments("sealed").get(0));
    pipeline.clock.advance(Duration.ofHours(1));
    metrics.survey();
    pipeline.clock.advance(Duration.ofSeconds(45));
    metrics.survey();

    assertThat(lag()).isEqualTo(45);
  }

  /** Returns once one more segment is sealed. */
  private void fill(Lane lane) throws IOException {
    int before = pipeline.wal.sealedBacklog(lane).sealed().size();
    pipeline.send(lane, row(1), row(2));
    await().until(() -> pipeline.wal.sealedBacklog(lane).sealed().size() > before);
  }

  private double lag() {
    return gauge("siglake.compactor.drain.lag.seconds");
  }

  private double lanes(String state) {
    return gauge("siglake.compactor.waiting.lanes", "state", state);
  }

  private double gauge(String name, String... labels) {
    return pipeline.metrics.get(name).tags(labels).gauge().value();
  }
}
