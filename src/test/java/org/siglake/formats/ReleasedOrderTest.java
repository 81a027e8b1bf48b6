package org.siglake.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.merge.Merger;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.mapping.Promotion;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.table.SchemaChange;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.ManualServer;
import org.springframework.util.FileSystemUtils;

/** Rows that were stored without their hidden columns get them by position, and keep them. */
class ReleasedOrderTest {
  private static final String ROWS =
      "SELECT n || ' ' || detected_level || ' ' || _seq FROM \"app-logs\" ORDER BY _seq";

  @Test
  void releasedRowsKeepTheirNumbersThroughEveryRewrite(@TempDir Path copy) throws IOException {
    FileSystemUtils.copyRecursively(FixtureTest.FIXTURE, copy);
    try (ManualServer server = ManualServer.start(copy, "--merge-quiet-secs=0")) {
      server.bulk(
          "app-logs",
          List.of("{\"timestamp\":\"2026-10-01T08:00:03Z\",\"n\":8,\"message\":\"WARN new\"}"));
      List<String> rows = new ArrayList<>(server.column(ROWS));
      assertThat(rows)
          .extracting(row -> row.substring(0, 6))
          .containsExactly("1 info", "3 info", "4 info", "5 info", "6 info", "7 info", "8 warn");
      assertThat(server.number("SELECT max(_seq) FROM \"app-logs\"")).isLessThan(1L << 53);
      assertThat(server.column("SELECT n FROM \"app-logs\" WHERE n IN (3, 8) ORDER BY timestamp"))
          .containsExactly("3", "8");
      assertThat(
              server.column(
                  "SELECT n FROM \"app-logs\" WHERE n < 5 AND _seq > 1 ORDER BY _seq DESC LIMIT 1"))
          .containsExactly("4");

      String task =
          "{\"index_id\": \"app-logs\", \"predicate_sql\": \"search('level:info') AND n = 3\"}";
      expect(201, server.postQuery("/api/v1/delete-tasks", task));
      for (int round = 0; round < 2; round++) {
        server.drain();
        assertThat(server.bean(DeleteRunner.class).runAll()).isTrue();
      }
      server.drain();
      rows.removeIf(row -> row.startsWith("3") || row.startsWith("6"));
      assertThat(server.column(ROWS)).isEqualTo(rows);

      assertThat(server.bean(Merger.class).step(server.table("app-logs"), () -> {})).isTrue();
      assertThat(server.column(ROWS)).isEqualTo(rows);

      SchemaChange change = new SchemaChange(server.table("app-logs"));
      assertThat(change.promote(Promotion.of("detected_level", Promotion.Type.STRING))).isFalse();
      assertThat(change.promote(Promotion.of("user", Promotion.Type.STRING))).isTrue();
      assertThat(server.bean(TableEdits.class).apply(change)).isTrue();
      assertThat(server.bean(Merger.class).step(server.table("app-logs"), () -> {})).isTrue();
      assertThat(server.column(ROWS)).isEqualTo(rows);
      assertThat(
              server
                  .sql("SELECT detected_level, count(*) FROM \"app-logs\" GROUP BY 1")
                  .at("/stats/served_by")
                  .asString())
          .isEqualTo("metadata");
    }
  }

  /** The files of rejected documents are numbered as released ones are. */
  @Test
  void fileKeepsItsNumbersWhicheverOthersAreMergedOrRemoved(@TempDir Path directory)
      throws IOException {
    String query = "SELECT document || _seq FROM rejected_documents ORDER BY _seq";
    try (ManualServer server = ManualServer.start(directory)) {
      server.createIndex(
          """
          {"index_id": "strict", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
            {"name": "timestamp", "type": "datetime", "required": true},
            {"name": "n", "type": "long", "required": true}]}}""");
      TableWriter tableWriter = server.bean(TableWriter.class);
      Random random = new Random(1);
      List<String> rows = List.of();
      for (int round = 0; round < 10; round++) {
        server.commit("strict", "{\"a\":%d}".formatted(round), "{\"b\":%d}".formatted(round));
        List<String> now = server.column(query);
        assertThat(now).hasSize(rows.size() + 2).containsAll(rows);
        assertThat(now.get(now.size() - 1)).startsWith("{\"b\":%d}".formatted(round));
        rows = now;
        if (round >= 3) {
          TableState table = server.table("rejected_documents");
          List<DataFile> files = server.bean(TableFiles.class).list(table);
          DataFile file = files.get(random.nextInt(files.size()));
          DataFile again =
              tableWriter
                  .newRewriter(table)
                  .rewrite(
                      List.of(DataFileRewriter.Input.whole(file)),
                      DataFileRewriter.Outputs.ONE,
                      () -> {})
                  .get(0);
          assertThat(tableWriter.rewrite(table, new Rewrite(List.of(file), List.of(again))))
              .isInstanceOf(CommitOutcome.Committed.class);
          assertThat(server.column(query)).isEqualTo(rows);
        }
      }
      assertThat(server.number("SELECT count(DISTINCT _seq) FROM rejected_documents"))
          .isEqualTo(20);
    }
  }
}
