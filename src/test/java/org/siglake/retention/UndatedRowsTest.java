package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.merge.Merger;
import org.siglake.mapping.Promotion;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.table.SchemaChange;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.Seeds;

/** Rows dated in 1970, as by an unset clock, age from their arrival. */
class UndatedRowsTest extends UpkeepFixture {
  private static final Duration PERIOD = Duration.ofDays(2);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Instant BOOT = Instant.parse("1970-01-01T00:05:00Z");

  @Test
  void onlyTheTimesOfAnUnsetClockWaitForThePeriod() throws IOException {
    createIndex(PERIOD);
    server.commit(
        index,
        row(0, Instant.parse("1969-12-30T23:59:59Z")),
        row(1, Instant.parse("1969-12-31T10:00:00Z")),
        row(2, BOOT),
        row(3, Instant.parse("1970-12-31T23:59:59Z")),
        row(4, Instant.parse("1971-01-01T00:00:00Z")));

    sweepAfter(PERIOD.minusMinutes(1));
    assertThat(numbers()).containsExactly(1, 2, 3);
    sweepAfter(Duration.ofMinutes(2));
    assertThat(numbers()).isEmpty();
  }

  /** As for any row: none goes early, and none outlives the period by more than a day. */
  @Test
  void trickleAgesOutThroughMerges() throws IOException {
    createIndex(PERIOD);
    List<Integer> hours = new ArrayList<>(IntStream.rangeClosed(1, 14).boxed().toList());
    Collections.shuffle(hours, Seeds.random());
    Map<Integer, Instant> arrivals = new TreeMap<>();
    for (int n = 0; n < 14; n++) {
      arrivals.put(n, server.clock.instant());
      server.commit(index, row(n, BOOT));
      merge();
      sweepAfter(Duration.ofHours(hours.get(n)));

      List<Integer> left = numbers();
      Instant horizon = server.clock.instant().minus(PERIOD);
      arrivals.forEach(
          (row, arrival) -> {
            if (arrival.isAfter(horizon)) {
              assertThat(left).contains(row);
            } else if (arrival.isBefore(horizon.minus(DAY))) {
              assertThat(left).doesNotContain(row);
            }
          });
    }
    assertThat(numbers()).doesNotContain(0).hasSizeGreaterThan(currentFiles().size());
  }

  @Test
  void rewritesByADeleteTaskAndAPromotionKeepTheArrival() throws IOException {
    createIndex(PERIOD);
    server.clock.setShift(DAY.negated());
    server.commit(index, row(1, BOOT), row(2, BOOT));
    server.clock.setShift(Duration.ZERO);
    String task = "{\"index_id\": \"%s\", \"predicate_sql\": \"n = 1\"}".formatted(index);
    expect(201, server.postQuery("/api/v1/delete-tasks", task));
    assertThat(server.bean(DeleteRunner.class).runAll()).isTrue();
    String erased = currentFiles().get(0).location();
    SchemaChange change = new SchemaChange(server.table(index));
    change.promote(new Promotion("zone", "zone", Promotion.Type.STRING));
    server.bean(TableEdits.class).apply(change);
    merge();
    assertThat(currentFiles()).map(DataFile::location).doesNotContain(erased);

    server.clock.setShift(Duration.ZERO);
    sweepAfter(DAY.minusMinutes(1));
    assertThat(numbers()).containsExactly(2);
    sweepAfter(Duration.ofMinutes(2));
    assertThat(numbers()).isEmpty();
  }

  @Test
  void fileWithoutAnArrivalAgesFromWhenItWasWritten() throws IOException {
    createIndex(PERIOD);
    commitUnnamed(1, Instant.now().minus(PERIOD).minusSeconds(60));
    commitUnnamed(2, Instant.now().minus(DAY));
    commitUnnamed(3, Instant.EPOCH);

    sweepAfter(Duration.ZERO);
    assertThat(numbers()).containsExactly(2, 3);
    sweepAfter(DAY.plusMinutes(1));
    assertThat(numbers()).containsExactly(3);
    sweepAfter(DAY);
    assertThat(numbers()).isEmpty();
  }

  /** A file as release 0.1 named it. */
  private void commitUnnamed(int n, Instant written) throws IOException {
    server.commit(index, row(n, BOOT));
    DataFile named =
        currentFiles().stream()
            .filter(file -> !file.location().contains("/old-"))
            .findAny()
            .orElseThrow();
    TableState table = server.table(index);
    Path copy = server.folder(index).resolve("data/old-" + n + ".parquet");
    Files.copy(server.bean(TableFiles.class).localPath(named), copy);
    Files.setLastModifiedTime(copy, FileTime.from(written));
    DataFile unnamed =
        DataFiles.builder(metadata().spec()).copy(named).withPath("file://" + copy).build();
    server.bean(TableWriter.class).rewrite(table, new Rewrite(List.of(named), List.of(unnamed)));
  }

  private List<DataFile> currentFiles() {
    return server.bean(TableFiles.class).list(server.table(index));
  }

  /** The second step finds the day quiet. */
  private void merge() {
    Merger merger = server.bean(Merger.class);
    merger.step(server.table(index), () -> {});
    server.clock.advance(Duration.ofMinutes(30));
    merger.step(server.table(index), () -> {});
  }

  private static void sweepAfter(Duration time) {
    server.clock.advance(time);
    assertThat(server.fresh(RetentionSweep.class).sweep(tenant -> true, expired -> {})).isTrue();
  }
}
