package org.siglake.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.compaction.Pipeline.LANE;
import static org.siglake.compaction.Pipeline.row;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Seeds;
import org.siglake.wal.Lane;

/** What the drain commits is the same whether or not a query has mapped the rows first. */
class QueriedRowsTest extends PipelineFixture {
  private static final List<String> COUNTERS =
      List.of("committed.rows", "rejected.documents", "unconverted.values", "arrival.time.rows");
  private static final List<String> VALUES =
      List.of("7", "-0.5", "true", "null", "\"\"", "\"aGk=\"", "\"Grüße 🌲\"", "{\"a\":[1]}");
  private static final String CONFIG =
      """
      {"index_id": "%s", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true},
        {"name": "n", "type": "long", "required": true},
        {"name": "a", "type": "text"}, {"name": "b", "type": "long"},
        {"name": "c", "type": "double"}, {"name": "d", "type": "bool"},
        {"name": "e", "type": "bytes"}, {"name": "f", "type": "json"},
        {"name": "g", "type": "datetime"}]}}
      """;

  @Test
  void queriesChangeNeitherTheFilesNorTheCounters() throws IOException {
    List<String> unqueried = load("unqueried", false);
    List<Double> once = counters();
    List<String> queried = load("queried", true);

    assertThat(once).allMatch(count -> count > 0);
    assertThat(queried).isEqualTo(unqueried);
    assertThat(counters()).isEqualTo(once.stream().map(count -> 2 * count).toList());
  }

  @Test
  void rowsThatWereQueriedUnderAnOlderConfigAreMappedAgain() throws IOException {
    pipeline.send("{\"n\":1,\"m\":10}", "{\"n\":2,\"m\":20}");
    assertThat(pipeline.visible()).containsExactly(1, 2);
    String wider =
        ConfigJson.write(Pipeline.CONFIG).replace("}],", "},{\"name\":\"m\",\"type\":\"long\"}],");
    pipeline.edits.replaceConfig(
        pipeline.table(), ConfigJson.read(wider.getBytes(UTF_8), IndexConfig.class));

    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(Pipeline.committed(pipeline.view(LANE.index()), "m")).containsExactly("10", "20");
  }

  /** The same documents each time. Returns the committed rows in the order of their file. */
  private List<String> load(String name, boolean queried) throws IOException {
    Lane lane = new Lane(TenantId.DEFAULT, new IndexId(name));
    pipeline.management.create(
        lane.tenant(), ConfigJson.read(CONFIG.formatted(name).getBytes(UTF_8), IndexConfig.class));
    Random random = Seeds.random();
    for (int request = 0; request < 40; request++) {
      pipeline.send(
          lane,
          Stream.generate(() -> document(random))
              .limit(random.nextInt(1, 12))
              .toArray(String[]::new));
      if (random.nextInt(4) == 0 && queried) {
        Pipeline.visible(pipeline.view(lane.index()));
      }
    }
    pipeline.send(lane, row(1), row(2));
    assertThat(pipeline.compactor().drainAll()).isTrue();
    return Pipeline.committed(
        pipeline.view(lane.index()), "timestamp, n, a, b, c, d, hex(e), f, g, attributes");
  }

  private static String document(Random random) {
    List<String> members = new ArrayList<>();
    members.add((random.nextInt(30) == 0 ? "\"m\":" : "\"n\":") + random.nextInt(1000));
    if (random.nextInt(8) > 0) {
      members.add("\"timestamp\":\"2026-10-01T08:00:0" + random.nextInt(10) + "Z\"");
    }
    for (char key = 'a'; key <= 'h'; key++) {
      if (random.nextBoolean()) {
        members.add("\"" + key + "\":" + VALUES.get(random.nextInt(VALUES.size())));
      }
    }
    return "{" + String.join(",", members) + "}";
  }

  private List<Double> counters() {
    return COUNTERS.stream()
        .map(name -> pipeline.metrics.counter("siglake.compactor." + name).count())
        .toList();
  }
}
