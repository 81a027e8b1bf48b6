package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.mapping.Promotion;
import org.siglake.table.SchemaChange;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

class DeleteTaskTest extends DeleteFixture {
  private static final Instant MONDAY = Instant.parse("2026-10-05T12:00:00Z");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void coversExactlyTheRowsAcknowledgedBeforeItEvenWithinOneSegment(boolean queried)
      throws IOException {
    server.commit(index, row(1), row(2));
    server.bulk(index, List.of(row(3), row(4)));
    String odd = submit("n % 2 = 1");
    server.bulk(index, List.of(row(5), row(6)));
    String even = submit("n % 2 = 0 AND n > 2");
    server.bulk(index, List.of(row(7), row(8)));
    if (queried) {
      assertThat(numbers()).hasSize(8);
    }

    runTasks();
    assertThat(task(odd).get("state").asString()).isEqualTo("pending");
    server.drain();
    assertThat(numbers()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
    runTasks();

    assertThat(numbers()).containsExactly(2, 5, 7, 8);
    assertDone(odd, 2, 2);
    assertDone(even, 2, 2);
    assertThat(metadata().properties().keySet())
        .noneMatch(key -> key.contains(odd) || key.contains(even));
  }

  @Test
  void recordGoesNinetyDaysAfterItsEndAndADraftAfterTheGrace() throws IOException {
    server.commit(index, row(1), row(2));
    String ended = submit("n = 1");
    runTasks();
    String waiting = submit("n = 2");
    Path folder = directory.resolve("warehouse/_siglake/delete-tasks/default");
    Path draft = Files.writeString(folder.resolve(".draft"), "n = 3");

    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(draft).exists();
    server.cleanUpAfter(Duration.ofDays(89));
    assertThat(draft).doesNotExist();
    assertDone(ended, 1, 1);

    server.cleanUpAfter(Duration.ofDays(91));
    expect(404, TestServer.get(server.queryUrl() + TASKS + "/" + ended));
    runTasks();
    assertDone(waiting, 1, 1);
  }

  @Test
  void timeBoundsIncludeTheStartAndNotTheEnd() throws IOException {
    server.commit(
        index,
        IntStream.range(0, 5).mapToObj(n -> row(n, MONDAY.plusSeconds(n))).toArray(String[]::new));
    Map<String, Object> request =
        Map.of(
            "index_id",
            index,
            "predicate_sql",
            "n < 2 OR n >= 2 -- all",
            "start_ts",
            "2026-10-05T14:00:01+02:00",
            "end_ts",
            MONDAY.getEpochSecond() + 3);

    expect(201, post(request));
    runTasks();

    assertThat(numbers()).containsExactly(0, 3, 4);
  }

  @Test
  void promotedColumnMatchesInAFileThatIsNotBackfilled() throws IOException {
    server.commit(index, "{\"n\":1,\"zone\":\"a\"}", "{\"n\":2,\"zone\":\"b\"}");
    SchemaChange change = new SchemaChange(server.table(index));
    change.promote(Promotion.parse("zone:zone:string"));
    server.bean(TableEdits.class).apply(change);
    assertThat(server.column("SELECT n FROM " + index + " WHERE zone = 'a'")).containsExactly("1");

    submit("zone = 'a'");
    runTasks();

    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void nowIsTheTimeAtWhichTheTaskWasMade() throws IOException {
    server.commit(index, row(1, Instant.now().minusSeconds(7200)), row(2));
    submit("timestamp < now() - INTERVAL '1 hour'");

    server.clock.advance(Duration.ofDays(1));
    runTasks();

    assertThat(numbers()).containsExactly(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ` `                               | The predicate is empty
          n = 1) OR (true                   | line 1, column 6: The predicate must be one expression
          true) UNION SELECT 1 WHERE (true  | must be one expression
          true; DROP TABLE events           | must be one expression
          (n = 1                            | A bracket is never closed
          message = 'a                      | This quote is never closed
          true /* a                         | line 1
          true ORDER BY n                   | ORDER BY unexpected
          n IN (SELECT 1 FROM events)       | cannot have a subquery
          random() < 0.5                    | cannot call random()
          n = 1 AND nope = 2                | line 1, column 11
          count(*) > 1                      | line 1, column 1
          read_text('a') = ''               | Unknown function
          lower(n) = 'a'                    | do not fit
          n                                 | condition
          n = 1, n = 2                      | line 1
          """)
  void refusesWhatIsNotOneRepeatableConditionOnTheRow(String predicate, String error) {
    JsonNode answer = expect(400, post(Map.of("index_id", index, "predicate_sql", predicate)));

    assertThat(answer.get("error").asString()).contains(error);
    assertThat(PendingDeletes.of(server.table(index))).isEmpty();
  }

  @Test
  void refusesABadRequest() {
    assertThat(expect(400, post(Map.of("index_id", index))).toString()).contains("predicate_sql");
    assertThat(
            expect(400, post(Map.of("index_id", index, "predicate_sql", "true", "end_ts", "soon")))
                .toString())
        .contains("end_ts must be a time");
    assertThat(
            expect(
                    400,
                    post(
                        Map.of(
                            "index_id",
                            index,
                            "predicate_sql",
                            "true",
                            "start_ts",
                            0,
                            "end_ts",
                            0)))
                .toString())
        .contains("must be before end_ts");
    expect(404, post(Map.of("index_id", "nope", "predicate_sql", "true")));
    expect(404, TestServer.get(server.queryUrl() + TASKS + "/" + UUID.randomUUID()));
  }

  @Test
  void resumesAfterACrashWithATrueCount() throws IOException {
    int days = 34;
    server.commit(
        index,
        IntStream.range(0, 2 * days)
            .mapToObj(n -> row(n, MONDAY.plus(Duration.ofDays(n / 2))))
            .toArray(String[]::new));
    String id = submit("n % 2 = 0");
    AtomicInteger written = new AtomicInteger();
    server.disk.inject(
        (operation, path) -> {
          if (operation.equals("sync")
              && path.toString().endsWith(".parquet")
              && written.incrementAndGet() == days) {
            throw new IOException("Input/output error");
          }
        });

    assertThat(server.fresh(DeleteRunner.class).runAll()).isFalse();
    assertThat(task(id).get("state").asString()).isEqualTo("running");
    assertThat(task(id).get("rows_deleted").asInt())
        .isEqualTo(2 * days - numbers().size())
        .isPositive();
    runTasks();

    assertDone(id, days, days);
    assertThat(numbers()).hasSize(days).allMatch(n -> n % 2 == 1);
  }

  @Test
  void twoCompactorsCountEachRowOnce() throws IOException {
    server.commit(index, row(1), row(2), row(3));
    String id = submit("n < 3");
    server.disk.atNextDataFile(this::runTasks);

    runTasks();

    assertDone(id, 2, 1);
    assertThat(numbers()).containsExactly(3);
  }

  @Test
  void mergeNeitherBringsRowsBackNorMixesLaterOnesIn() throws IOException {
    server.commit(index, row(1, MONDAY), row(2, MONDAY));
    TableState beforeTask = server.table(index);
    String id = submit("n % 2 = 1");
    assertThat(mergeAll(beforeTask)).isInstanceOf(CommitOutcome.LostRace.class);
    server.commit(index, row(3, MONDAY));
    assertThat(mergeAll(server.table(index))).isInstanceOf(CommitOutcome.LostRace.class);

    runTasks();

    assertThat(mergeAll(server.table(index))).isInstanceOf(CommitOutcome.Committed.class);
    assertDone(id, 1, 1);
    assertThat(numbers()).containsExactly(2, 3);
  }

  @Test
  void isBoundToItsTableAndNotToTheName() throws IOException {
    String id = submit("true");
    deleteIndex();
    createIndex();
    server.commit(index, row(1));

    runTasks();

    assertThat(task(id).get("state").asString()).isEqualTo("failed");
    assertThat(task(id).get("error").asString()).contains("The index was deleted");
    assertThat(numbers()).containsExactly(1);
  }

  @Test
  void predicateThatFailsOnARowFailsItsTaskAlone() throws IOException {
    server.commit(index, "{\"n\":1,\"message\":\"word\"}", row(2));
    String bad = submit("CAST(message AS int) = 1");
    String good = submit("n = 2");

    runTasks();

    assertThat(task(bad).get("state").asString()).isEqualTo("failed");
    assertThat(task(bad).get("error").asString()).contains("line 1", "word");
    assertDone(good, 1, 1);
  }

  @Test
  void bytesLeaveEveryStoredFileInTheStatedTime() throws Exception {
    String secret = "a1secret";
    String document = "{\"n\":1,\"message\":\"%1$s\",\"who\":\"%1$s\"}".formatted(secret);
    server.commit(index, document, "{\"n\":2,\"message\":\"kept\"}", "{\"" + secret + "\":0}");
    server.commit("events", document, "{\"message\":\"kept\"}");
    server.bulk(index, List.of("{\"" + secret + "\":1}"));
    server.sql("SELECT '" + secret + "'");
    await()
        .until(
            () ->
                server.number(
                        "SELECT count(*) FROM query_audit WHERE query LIKE '%a1sec' || 'ret%'")
                    == 1);
    assertThat(filesThatHold(secret))
        .extracting(path -> path.toString().replaceAll(".*\\.", ""))
        .contains("wal", "parquet", "avro");

    List<String> ids =
        List.of(
            submit(index, "search('" + secret + "')"),
            submit("events", "attr_get(attributes, 'who') = '" + secret + "'"),
            submit("rejected_documents", "document LIKE '%" + secret + "%'"),
            submit("query_audit", "query LIKE '%" + secret + "%'"));
    server.bulk(index, List.of("{\"later\":0}"));
    server.clock.advance(Duration.ofMinutes(1));
    runTasks();
    server.drain();
    runTasks();
    server.clock.setShift(Duration.ZERO);
    server.cleanUpAfter(STATED_TIME);

    assertThat(ids).map(id -> task(id).get("rows_deleted").asInt()).containsExactly(1, 1, 2, 1);
    assertThat(filesThatHold(secret)).isEmpty();
    assertThat(numbers()).containsExactly(2);
    assertThat(server.column("SELECT raw FROM events")).containsExactly("kept");
    assertThat(server.column("SELECT document FROM rejected_documents"))
        .containsExactly("{\"later\":0}");
  }

  private CommitOutcome mergeAll(TableState seen) throws IOException {
    TableWriter tableWriter = server.bean(TableWriter.class);
    List<DataFile> files = server.bean(TableFiles.class).list(seen);
    List<DataFile> merged =
        tableWriter
            .newRewriter(seen)
            .rewrite(
                files.stream().map(DataFileRewriter.Input::whole).toList(),
                DataFileRewriter.Outputs.ONE,
                () -> {});
    return tableWriter.rewrite(seen, new Rewrite(files, merged));
  }
}
