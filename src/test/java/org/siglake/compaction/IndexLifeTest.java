package org.siglake.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.compaction.Pipeline.CONFIG;
import static org.siglake.compaction.Pipeline.LANE;
import static org.siglake.compaction.Pipeline.row;
import static org.siglake.testing.FlakyDatabase.once;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.catalog.IfMatch;
import org.siglake.catalog.LaneStatus;
import org.siglake.catalog.LaneStatus.State;
import org.siglake.catalog.Lanes;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import org.siglake.wal.Lane;
import tools.jackson.databind.JsonNode;

/** What becomes of rows in the WAL when their index is changed, deleted or made again. */
class IndexLifeTest extends PipelineFixture {
  private void recreate(Pipeline process) throws IOException {
    process.management.delete(LANE.tenant(), LANE.index(), IfMatch.NONE);
    process.management.create(LANE.tenant(), CONFIG);
  }

  private List<LaneStatus> lanes() throws IOException {
    return pipeline.beans.get(Lanes.class).report(LANE.tenant(), index -> true);
  }

  @Test
  void deletionByAnotherProcessCutsEvenAnActiveSegmentAtTheRightRow() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.compactor().drainAll();
    pipeline.send(row(3), row(4));
    pipeline.send(row(5));
    try (Pipeline other = rival()) {
      recreate(other);
    }
    assertThat(pipeline.visible()).isEmpty();

    pipeline.send(row(6));
    assertThat(pipeline.visible()).containsExactly(6);
    assertThat(lanes()).map(LaneStatus::pendingRows).containsExactly(1L);
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactly(6);
    assertThat(pipeline.wal.sealedBacklog(LANE).isEmpty()).isTrue();
  }

  @Test
  void drainThatIsUnderWayCommitsNothingToTheNextIndexOfTheName() throws IOException {
    pipeline.send(row(1), row(2));
    try (Pipeline other = rival()) {
      pipeline.database.beforeUpdate(once(() -> recreate(other)));
      pipeline.compactor().drainAll();
    }
    pipeline.send(row(3), row(4));
    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactly(3, 4);
  }

  @Test
  void deletionThatADrainOvertakesStillFencesAllThatWasCommitted() throws IOException {
    pipeline.send(row(1), row(2));
    try (Pipeline other = rival()) {
      other.database.beforeUpdate(
          once(
              () -> {
                pipeline.send(row(3), row(4));
                pipeline.compactor().drainAll();
              }));
      recreate(other);
    }
    pipeline.send(row(5), row(6));
    pipeline.compactor().drainAll();
    assertThat(pipeline.committed()).containsExactly(5, 6);
  }

  @Test
  void deletionRecordsTheFilesFirstAndLeavesThem() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.compactor().drainAll();
    String uuid = pipeline.table().uuid();
    Path record =
        pipeline.warehouse.localDirectory().resolve("_siglake/dropped/default/" + uuid + ".json");
    pipeline.database.beforeUpdate(
        once(
            () -> {
              throw new SQLException("dropped");
            }));
    assertThatThrownBy(() -> recreate(pipeline)).hasMessageContaining("catalog does not answer");
    assertThat(record).exists();
    assertThat(pipeline.visible()).containsExactly(1, 2);

    recreate(pipeline);
    disk.cutPower();
    JsonNode inventory = TestServer.JSON.readTree(record);
    assertThat(inventory.get("table_uuid").asString()).isEqualTo(uuid);
    assertThat(inventory.at("/data_files/0/rows").asInt()).isEqualTo(2);
    assertThat(pipeline.warehouse.localPath(inventory.at("/data_files/0/location").asString()))
        .exists();
    assertThat(pipeline.table().location()).isNotEqualTo(inventory.get("location").asString());
  }

  @Test
  void oldRowsDoNotMakeATemplateBringTheIndexBackButNewOnesDo() throws IOException {
    Lane lane = new Lane(TenantId.DEFAULT, new IndexId("siglake-logs-a"));
    pipeline.send(lane, "{\"log\":\"old\"}");
    assertThat(pipeline.views.open(lane.tenant(), lane.index())).isPresent();
    pipeline.management.delete(lane.tenant(), lane.index(), IfMatch.NONE);
    pipeline.clock.advance(Duration.ofMinutes(1));
    pipeline.writer.sealDue();
    pipeline.compactor().drainAll();
    assertThat(pipeline.views.list(lane.tenant(), id -> true)).doesNotContain(lane.index());
    assertThat(lanes()).isEmpty();
    assertThat(pipeline.metrics.counter("siglake.compactor.index.unresolved").count()).isZero();

    pipeline.send(lane, "{\"log\":\"new\"}", "{\"log\":\"newer\"}");
    pipeline.compactor().drainAll();
    assertThat(Pipeline.committed(pipeline.view(lane.index()), "raw"))
        .containsExactly("new", "newer");
  }

  @Test
  void batchThatWasMappedForAnOlderConfigIsMappedAgain() throws IOException {
    pipeline.send("{\"n\":1,\"m\":10}", "{\"n\":2,\"m\":20}");
    String wider =
        ConfigJson.write(CONFIG).replace("}],", "},{\"name\":\"m\",\"type\":\"long\"}],");
    try (Pipeline other = rival()) {
      IndexConfig config = ConfigJson.read(wider.getBytes(UTF_8), IndexConfig.class);
      pipeline.database.beforeUpdate(once(() -> other.edits.replaceConfig(other.table(), config)));
      assertThat(pipeline.compactor().drainAll()).isTrue();
    }
    assertThat(Pipeline.committed(pipeline.view(LANE.index()), "m")).containsExactly("10", "20");
    assertThat(pipeline.table().schema().findField("attributes").fieldId()).isEqualTo(4);
    assertThat(pipeline.table().schema().findField("m").fieldId()).isEqualTo(5);
  }

  @Test
  void deletionForwardsTheRejectsThatTheLastCommitRecorded() throws IOException {
    pipeline.send(row(1), Pipeline.reject(2));
    pipeline.clock.advance(Pipeline.MAX_AGE);
    pipeline.compactor().drainDue(LANE, 0);
    assertThat(pipeline.rejected()).isEmpty();
    recreate(pipeline);
    assertThat(pipeline.rejected()).containsExactly(Pipeline.reject(2));
  }

  @Test
  void deletionOfANameWithoutAnIndexDiscardsItsWaitingRowsOnce() throws IOException {
    pipeline.management.delete(LANE.tenant(), LANE.index(), IfMatch.NONE);
    for (int n = 1; n <= 2; n++) {
      pipeline.send(row(n));
      pipeline.management.delete(LANE.tenant(), LANE.index(), IfMatch.NONE);
    }
    assertThat(lanes()).isEmpty();
    assertThatThrownBy(() -> recreate(pipeline)).hasMessage("There is no index \"app\".");

    pipeline.send(row(3));
    pipeline.management.create(LANE.tenant(), CONFIG);
    assertThat(pipeline.visible()).containsExactly(3);
  }

  @Test
  void unreadableTemplateStallsOnlyTheLanesThatNeedOne() throws IOException {
    Path folder =
        Files.createDirectories(
            pipeline.warehouse.localDirectory().resolve("_siglake/config/index_templates/default"));
    Files.writeString(folder.resolve("bad.json"), "{oops");
    pipeline.send(new Lane(LANE.tenant(), new IndexId("fluentd")), "{}", "{}");
    pipeline.send(row(1), row(2));
    pipeline.compactor().drainAll();

    assertThat(pipeline.committed()).containsExactly(1, 2);
    assertThat(pipeline.views.list(LANE.tenant(), id -> !id.isBuiltIn()))
        .containsExactly(LANE.index());
    assertThat(lanes()).map(LaneStatus::state).containsExactly(State.IDLE, State.STALLED);
    assertThat(lanes().get(1).advice()).contains("bad.json");
  }

  @Test
  void laneGoesFromDrainingToStalledToIdle() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.send(row(3));
    pipeline.clock.advance(Duration.ofSeconds(7));
    LaneStatus draining = lanes().get(0);
    assertThat(draining)
        .isEqualTo(
            new LaneStatus(LANE.index(), State.DRAINING, 3, draining.pendingBytes(), 2, 7L, null));

    pipeline.clock.advance(Duration.ofMinutes(5));
    assertThat(lanes().get(0).state()).isEqualTo(State.STALLED);
    assertThat(lanes().get(0).advice()).contains("compactor");

    pipeline.writer.sealDue();
    pipeline.compactor().drainAll();
    assertThat(lanes())
        .containsExactly(new LaneStatus(LANE.index(), State.IDLE, 0, 0, 0, null, null));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void anyOrderOfWritesDrainsDeletionsAndPowerCutsLeavesTheRowsSinceTheLastDeletion(long run)
      throws IOException {
    Random random = Seeds.random(run);
    List<Integer> expected = new ArrayList<>();
    for (int step = 0; step < 40; step++) {
      switch (random.nextInt(8)) {
        case 0 -> {
          recreate(pipeline);
          expected.clear();
        }
        case 1, 2 -> assertThat(pipeline.compactor().drainAll()).isTrue();
        case 3 -> {
          pipeline.close();
          disk.cutPower(random);
          pipeline = rival();
        }
        default -> {
          pipeline.send(row(step));
          expected.add(step);
        }
      }
      assertThat(pipeline.visible())
          .as("step %d", step)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }
}
