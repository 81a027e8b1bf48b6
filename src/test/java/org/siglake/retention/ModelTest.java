package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.merge.Merger;
import org.siglake.compaction.merge.Promoter;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.ShiftedClock;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * Takes a server through a random life, and holds each answer to that of a list of rows. For a
 * longer life, give {@code -Dmodel.steps}.
 */
@Tag("services")
class ModelTest {
  private static final int STEPS = Integer.getInteger("model.steps", 120);
  private static final int STEPS_PER_RUN = 45;
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration RETENTION = Duration.ofDays(3);
  private static final List<String> WORDS = List.of("disk", "full", "retry");
  private static final List<String> ZONES = List.of("a", "b", "c");

  /** A life goes on until it has included these. */
  private static final Set<String> EFFECTS =
      Set.of("merge", "promotion", "retention", "deletion", "expiry");

  /** As JSON. The last two are rare, so that the attribute is often promoted before they come. */
  private static final List<String> CODES = List.of("7", "200", "500", "\"007\"", "7.0");

  private record Row(int n, Instant time, String word, String zone, String code) {
    String json() {
      return "{\"n\":%d,\"timestamp\":\"%s\",\"message\":\"row %s\",\"zone\":\"%s\",\"code\":%s}"
          .formatted(n, time, word, zone, code);
    }
  }

  private record Condition(String sql, Predicate<Row> holds) {}

  private record Task(String id, Condition condition, int rowsSent) {}

  @TempDir Path directory;
  private final Random random = Seeds.random();
  private final ShiftedClock clock = new ShiftedClock();
  private final List<Row> rows = new ArrayList<>();
  private final List<Task> tasks = new ArrayList<>();
  private final Set<String> effects = new HashSet<>();
  private ManualServer server;
  private int sent;
  private int committed;

  @Test
  void everyAnswerEqualsTheModels() throws IOException {
    // At noon, with all rows just after midnight, retention takes whole days.
    Instant noon = Instant.now().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofHours(60));
    clock.setShift(Duration.between(Instant.now(), noon));
    server = start();
    try {
      server.createIndex(
          "{\"index_id\": \"app\", %s, \"retention\": {\"period_secs\": %d}}"
              .formatted(UpkeepFixture.MAPPING, RETENTION.toSeconds()));
      for (int step = 1; step <= STEPS || (!effects.equals(EFFECTS) && step < 20 * STEPS); step++) {
        if (step % STEPS_PER_RUN == 0) {
          server.close();
          server = start();
        }
        act();
        server.disk.heal();
        check("step " + step);
      }
    } finally {
      server.close();
    }
    assertThat(effects).as("what the life has included").isEqualTo(EFFECTS);
  }

  private ManualServer start() {
    return ManualServer.start(
        directory,
        clock,
        "--merge-quiet-secs=0",
        "--auto-promote-min-pct=50",
        "--audit-flush-secs=3600");
  }

  private void act() throws IOException {
    switch (random.nextInt(14)) {
      case 0, 1, 2, 3 -> ingest();
      case 4, 5 -> interrupt(this::drain, this::merge, this::cleanUp, this::promote);
      case 6, 7 ->
          interrupt(
              this::merge, this::drain, this::cleanUp, this::sweep, this::deleteNow, this::promote);
      case 8 -> submit();
      case 9 -> interrupt(this::runTasks, this::merge, this::cleanUp, this::promote);
      case 10 -> promote();
      case 11 -> cleanUp();
      case 12 -> sweep();
      default -> deleteNow();
    }
  }

  /** One of the others may run between the work's first file and its commit. */
  private void interrupt(IORunnable work, IORunnable... others) throws IOException {
    if (random.nextBoolean()) {
      server.disk.atNextDataFile(others[random.nextInt(others.length)]);
    }
    work.run();
  }

  private void ingest() {
    Instant today = clock.instant().truncatedTo(ChronoUnit.DAYS);
    List<Row> batch = new ArrayList<>();
    for (int count = 1 + random.nextInt(8); count > 0; count--) {
      Instant time =
          today.minus(DAY.multipliedBy(random.nextInt(4))).plusSeconds(random.nextInt(3600));
      String code = CODES.get(random.nextInt(sent < 60 ? 3 : CODES.size()));
      batch.add(new Row(sent++, time, pick(WORDS), pick(ZONES), code));
    }
    server.bulk("app", batch.stream().map(Row::json).toList());
    rows.addAll(batch);
    if (random.nextInt(3) == 0) {
      server.seal();
    }
  }

  private void drain() throws IOException {
    server.drain();
    committed = sent;
  }

  private void merge() {
    int before = server.bean(TableFiles.class).list(server.table("app")).size();
    server.fresh(Merger.class).step(server.table("app"), () -> {});
    note("merge", server.bean(TableFiles.class).list(server.table("app")).size() < before);
  }

  private void promote() {
    Promoter.Outcome outcome = server.bean(Promoter.class).pass(server.table("app"));
    assertThat(outcome).isNotEqualTo(Promoter.Outcome.FAILED);
    note("promotion", outcome == Promoter.Outcome.PROMOTED);
  }

  private void cleanUp() throws IOException {
    server.cleanUpAfter(UpkeepFixture.STATED_TIME);
    note("expiry", server.metric("siglake_cleanup_deleted_files_total") > 0);
  }

  private void sweep() {
    clock.advance(DAY.multipliedBy(random.nextInt(2)));
    assertThat(server.fresh(RetentionSweep.class).sweep(tenant -> true, expired -> {})).isTrue();
    Instant horizon = clock.instant().minus(RETENTION);
    note("retention", rows.removeIf(row -> row.n() < committed && row.time().isBefore(horizon)));
  }

  private void submit() {
    Condition condition = condition();
    String request =
        TestServer.JSON.writeValueAsString(
            Map.of("index_id", "app", "predicate_sql", condition.sql()));
    String id =
        expect(201, server.postQuery("/api/v1/delete-tasks", request)).get("task_id").asString();
    tasks.add(new Task(id, condition, sent));
  }

  private void runTasks() {
    assertThat(server.fresh(DeleteRunner.class).runAll()).isTrue();
    while (!tasks.isEmpty() && tasks.get(0).rowsSent() <= committed) {
      Task task = tasks.remove(0);
      int before = rows.size();
      note(
          "deletion",
          rows.removeIf(row -> row.n() < task.rowsSent() && task.condition().holds().test(row)));
      JsonNode status =
          expect(200, TestServer.get(server.queryUrl() + "/api/v1/delete-tasks/" + task.id()));
      assertThat(status.get("state").asString()).as(status::toString).isEqualTo("done");
      assertThat(status.get("rows_deleted").asInt())
          .as(task.condition().sql())
          .isEqualTo(before - rows.size());
    }
  }

  private void deleteNow() throws IOException {
    submit();
    ingest();
    drain();
    runTasks();
  }

  private Condition condition() {
    String word = pick(WORDS);
    String zone = pick(ZONES);
    String code = pick(CODES);
    Instant time = clock.instant().truncatedTo(ChronoUnit.DAYS).minus(DAY).plusSeconds(1800);
    List<Condition> conditions =
        List.of(
            new Condition("search('" + word + "')", row -> row.word().equals(word)),
            new Condition(
                "attr_get(attributes, 'zone') = '" + zone + "'", row -> row.zone().equals(zone)),
            new Condition(
                "attr_get(attributes, 'code') = '" + code.replace("\"", "") + "'",
                row -> row.code().equals(code)),
            new Condition("timestamp >= '" + time + "'", row -> !row.time().isBefore(time)),
            new Condition("n % 2 = 0", row -> row.n() % 2 == 0));
    Condition first = pick(conditions);
    Condition second = pick(conditions);
    return new Condition(first.sql() + " AND " + second.sql(), first.holds().and(second.holds()));
  }

  private void check(String when) {
    assertThat(server.number("SELECT count(*) FROM app")).as(when).isEqualTo(rows.size());
    Condition condition = random.nextBoolean() ? condition() : new Condition("true", row -> true);
    assertThat(
            server.column(
                "SELECT concat_ws(' ', n, message, attr_get(attributes, 'zone'), attr_get(attributes, 'code')) FROM app WHERE %s ORDER BY n"
                    .formatted(condition.sql())))
        .as(when + ": " + condition.sql())
        .isEqualTo(
            rows.stream()
                .filter(condition.holds())
                .map(
                    row ->
                        "%d row %s %s %s"
                            .formatted(
                                row.n(), row.word(), row.zone(), row.code().replace("\"", "")))
                .toList());
  }

  private void note(String effect, boolean happened) {
    if (happened) {
      effects.add(effect);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
