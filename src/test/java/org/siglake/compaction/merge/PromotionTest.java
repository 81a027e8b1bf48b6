package org.siglake.compaction.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.Pipeline;
import org.siglake.mapping.Promotion;
import org.siglake.storage.LocalDisk;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.Commands;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

class PromotionTest {
  private static final List<String> DOCUMENTS =
      List.of(
          "{\"message\":\"1\",\"status\":200,\"ratio\":1.50,\"ok\":true,\"zone\":\"eu\",\"a.b\":1,\"a\":{\"b\":2},\"a_b\":3}",
          "{\"message\":\"2\",\"status\":\"007\",\"ratio\":\"n/a\",\"ok\":\"TRUE\",\"zone\":{\"x\":1}}",
          "{\"message\":\"3\",\"status\":1.0,\"ratio\":2,\"ok\":0,\"zone\":null}",
          "{\"message\":\"4\",\"status\":-0}");
  private static final String ATTRIBUTES =
      """
      SELECT concat_ws('|', raw, attr_get(attributes, 'status'), attr_get(attributes, 'ratio'), attr_get(attributes, 'ok'),
        attr_get(attributes, 'zone'), attr_get(attributes, 'a.b'), TRY_CAST(attr_get(attributes, 'status') AS INT),
        TRY_CAST(attr_get(attributes, 'ratio') AS DOUBLE), search('status:007'), search('ok:true'))
      FROM events ORDER BY 1
      """;
  private static final String COLUMNS =
      "SELECT DISTINCT concat_ws('|', raw, status, ratio, ok, zone, ab) AS c FROM events ORDER BY c";
  private static final List<String> PROMOTED =
      List.of("1|200|1.5|true|eu|1", "2|true|{\"x\":1}", "3|1|2.0", "4|0");
  private static final String DECLARED =
      "--promote-attr=status:status:int,ratio:ratio:float,ok:ok:bool,zone:zone:string,a.b:ab:int";

  @TempDir Path directory;

  @Test
  void aDeclaredColumnReadsTheSameFromOldFilesNewFilesAndTheBuffer() {
    List<String> before;
    try (TestServer server = TestServer.start(directory)) {
      DOCUMENTS.forEach(document -> server.bulkCommitted("events", List.of(document)));
      before = server.column(ATTRIBUTES);
    }
    assertThat(migrate(DECLARED, "--dry-run"))
        .contains("default/events: would add status, ratio, ok, zone, ab");
    assertThat(migrate(DECLARED)).contains("default/events: added status, ratio, ok, zone, ab");
    assertThat(migrate(DECLARED)).contains("default: no column to add");
    assertThatThrownBy(() -> migrate("--promote-attr=status:code:string"))
        .hasMessageContaining("promoted already, to the int column \"status\"");

    try (TestServer server = TestServer.startRole("query-server", directory)) {
      assertThat(server.column(COLUMNS)).isEqualTo(PROMOTED);
    }
    try (TestServer server = TestServer.start(directory)) {
      DOCUMENTS.forEach(document -> server.bulkCommitted("events", List.of(document)));
      server.bulk("events", DOCUMENTS);

      assertThat(server.column(COLUMNS)).isEqualTo(PROMOTED);
      assertThat(server.column(ATTRIBUTES))
          .isEqualTo(before.stream().flatMap(row -> Stream.of(row, row, row)).toList());
      assertThat(
              server.column(
                  "SELECT attr_get(attributes, 'zone') AS zone FROM events GROUP BY zone ORDER BY zone"))
          .containsExactly("eu", "{\"x\":1}", null);
      assertThat(server.column("SELECT sum(status) AS status FROM events HAVING sum(status) > 0"))
          .containsExactly("603");
    }
  }

  @Test
  void promotesCommonAttributesOfOneTypeUpToTheCap() throws IOException {
    try (Pipeline pipeline = new Pipeline(directory, new LocalDisk())) {
      pipeline.management.create(Pipeline.LANE.tenant(), Pipeline.CONFIG);
      Promoter promoter = promoter(pipeline, 3);
      assertThat(promoter.pass(pipeline.table())).isEqualTo(Promoter.Outcome.NO_CANDIDATES);
      pipeline.send(
          "{\"n\":1,\"N\":1,\"9\":true,\"mixed\":1,\"k8s\":{\"pod\":\"a\"},\"ms\":1,\"rare\":1,\"z\":1}",
          "{\"n\":2,\"N\":1,\"9\":true,\"mixed\":\"1\",\"k8s\":{\"pod\":\"b\"},\"ms\":1.5,\"z\":1}");
      pipeline.compactor().drainAll();

      assertThat(promoter.pass(pipeline.table())).isEqualTo(Promoter.Outcome.PROMOTED);

      assertThat(pipeline.table().promotions())
          .map(Promotion::toString)
          .containsExactly("9:_9:bool", "k8s.pod:k8s_pod:string", "ms:ms:float");
      assertThat(pipeline.table().schema().findField("_9").fieldId()).isEqualTo(5);
      assertThat(candidates(pipeline, promoter).value()).isEqualTo(6);
      assertThat(promoter.pass(pipeline.table())).isEqualTo(Promoter.Outcome.AT_CAP);
      assertThat(candidates(pipeline, promoter)).isNull();

      Promoter roomier = promoter(pipeline, 9);
      Files.delete(pipeline.parquetFilesOnDisk().get(0));
      assertThat(roomier.pass(pipeline.table())).isEqualTo(Promoter.Outcome.FAILED);
      assertThat(
              pipeline
                  .metrics
                  .find("siglake.compactor.auto.promote.passes")
                  .tag("table", "app")
                  .counters())
          .hasSize(4)
          .allMatch(counter -> counter.count() == 1);
    }
  }

  @Test
  void aServerPromotesAndBackfillsByItselfAndRefusesAFieldOfThatName() {
    try (TestServer server = TestServer.start(directory, "--auto-promote-min-pct=50")) {
      server.bulkCommitted("siglake-logs-a", List.of("{\"message\":\"x\",\"zone\":\"eu\"}"));

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> server.metric("siglake_compactor_merges_total") > 0);

      assertThat(server.column("SELECT zone FROM \"siglake-logs-a\"")).containsExactly("eu");
      String url = server.queryUrl() + "/api/v1/indexes/siglake-logs-a";
      JsonNode config = TestServer.expect(200, TestServer.get(url));
      config
          .withArray("/doc_mapping/field_mappings")
          .addObject()
          .put("name", "Zone")
          .put("type", "text");
      assertThat(
              TestServer.expect(
                      400,
                      TestServer.send(
                          "PUT",
                          url,
                          TestServer.JSON.writeValueAsBytes(config),
                          "Content-Type",
                          "application/json"))
                  .toString())
          .contains("the column of the promoted attribute");
    }
  }

  private static Promoter promoter(Pipeline pipeline, int maxColumns) {
    return pipeline
        .beans
        .with("auto-promote-min-pct=60", "auto-promote-max-columns=" + maxColumns)
        .given(TableFiles.class, pipeline.beans.fresh(TableFiles.class))
        .fresh(Promoter.class);
  }

  private static Gauge candidates(Pipeline pipeline, Promoter promoter) {
    promoter.publishMetrics(Set.of(Pipeline.LANE.table()));
    return pipeline
        .metrics
        .find("siglake.compactor.auto.promote.candidates")
        .tag("table", "app")
        .gauge();
  }

  private String migrate(String... flags) {
    List<String> arguments = new ArrayList<>(List.of("migrate-schema", "--data-dir=" + directory));
    arguments.addAll(List.of(flags));
    return Commands.run(arguments);
  }
}
