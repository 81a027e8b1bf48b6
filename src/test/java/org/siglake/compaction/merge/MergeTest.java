package org.siglake.compaction.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.Pipeline;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.parquet.Tampering;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.Claims;
import org.siglake.table.SchemaChange;
import org.siglake.table.TableState;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.Beans;
import org.siglake.testing.DuckDb;
import org.siglake.upkeep.TableJobRunner;

class MergeTest {
  private static final Supplier<Runnable> UNHURRIED = () -> () -> {};

  @TempDir Path directory;
  private Pipeline pipeline;
  private Merger merger;

  @BeforeEach
  void open() throws IOException {
    pipeline = new Pipeline(directory, new LocalDisk());
    pipeline.management.create(Pipeline.LANE.tenant(), Pipeline.CONFIG);
    merger = merger(false);
  }

  @AfterEach
  void close() {
    pipeline.close();
  }

  @Test
  void mergesEachDayInTimeOrderOnceItIsQuiet() throws IOException {
    commit(at(1, "01T10:00:00.000000002"), at(2, "02T09:00:00"));
    commit(at(3, "01T10:00:00.000000001"), at(4, "01T11:00:00"));
    commit(at(5, "01T09:00:00"), at(6, "02T08:00:00"));
    assertThat(merger.step(pipeline.table(), () -> {})).isFalse();

    pipeline.clock.advance(Duration.ofMinutes(1));
    assertThat(merger.step(pipeline.table(), () -> {})).isTrue();

    assertThat(rowsOfEachFile())
        .containsExactlyInAnyOrder(List.of("5", "3", "1", "4"), List.of("6", "2"));
    assertThat(merger.step(pipeline.table(), () -> {})).isFalse();
  }

  @Test
  void cachesLetGoOfWhatAMergeReplacedAndKeepTheRest() throws IOException {
    commit(at(1, "01T10:00:00"), at(2, "02T09:00:00"));
    commit(at(3, "01T11:00:00"), at(4, "01T12:00:00"));
    TableFiles files = pipeline.beans.fresh(TableFiles.class);
    TableState before = pipeline.table();
    List<DataFile> listed = files.list(before);
    List<RowIndex> footers = listed.stream().map(file -> files.index(file).orElseThrow()).toList();
    assertThat(files.list(before).get(0)).isSameAs(listed.get(0));
    assertThat(merger.step(before, () -> {})).isFalse();

    pipeline.clock.advance(Duration.ofMinutes(1));
    assertThat(merger.step(pipeline.table(), () -> {})).isTrue();
    List<String> kept = files.list(pipeline.table()).stream().map(DataFile::location).toList();

    assertThat(listed).hasSize(3).filteredOn(file -> kept.contains(file.location())).hasSize(1);
    List<DataFile> again = files.list(before);
    for (int i = 0; i < listed.size(); i++) {
      DataFile file = listed.get(i);
      assertThat(again.get(i)).isNotSameAs(file);
      assertThat(files.index(file).orElseThrow() == footers.get(i))
          .isEqualTo(kept.contains(file.location()));
    }
  }

  @Test
  void visitsAnIdleTableOnlyWhenItHasChanged() throws IOException {
    List<String> visits = new ArrayList<>();
    MergeJob rounds =
        rounds(
            0,
            (subject, work) -> {
              visits.add(subject);
              return Claims.UNCONTESTED.ifFree(subject, work);
            });
    commitMany(2);
    rounds.runAll(UNHURRIED);
    pipeline.clock.advance(Duration.ofMinutes(1));
    rounds.runAll(UNHURRIED);
    assertThat(rowsOfEachFile()).hasSize(1);

    visits.clear();
    rounds.runAll(UNHURRIED);
    assertThat(visits).isEmpty();

    commitMany(7);
    rounds.runAll(UNHURRIED);
    assertThat(rowsOfEachFile()).hasSize(1);
  }

  @Test
  void samplesATableThatFellIdleSoonAfterItsLastSample() throws IOException {
    MergeJob rounds = rounds(50, Claims.UNCONTESTED);
    rounds.runAll(UNHURRIED);
    commit("{\"n\":1,\"zone\":\"a\"}", "{\"n\":2,\"zone\":\"b\"}");
    rounds.runAll(UNHURRIED);
    assertThat(pipeline.table().promotions()).isEmpty();

    pipeline.clock.advance(Duration.ofMinutes(1));
    rounds.runAll(UNHURRIED);

    assertThat(pipeline.table().promotions()).map(Promotion::attribute).containsExactly("zone");
    assertThat(pipeline.table().isBackfilled()).isTrue();
  }

  @Test
  void givesItsFileUpWhenARivalHasMergedFirst() throws IOException {
    commitMany(8);
    Merger rival = merger(false);

    merger.step(pipeline.table(), () -> rival.step(pipeline.table(), () -> {}));

    assertThat(pipeline.committed()).hasSize(16).doesNotHaveDuplicates();
    assertThat(pipeline.parquetFilesOnDisk()).hasSize(8 + 1);
  }

  @Test
  void keepsRowsThatAreCommittedMeanwhile() throws IOException {
    commitMany(8);
    TableState before = pipeline.table();
    commit(at(100, "01T00:00:00"), at(101, "01T00:00:00"));

    assertThat(merger.step(before, () -> {})).isTrue();

    assertThat(pipeline.committed()).hasSize(18).doesNotHaveDuplicates();
    assertThat(rowsOfEachFile()).hasSize(2);
  }

  @Test
  void leavesNoFileWhenItIsGivenUp() throws IOException {
    commitMany(8);

    assertThatThrownBy(
            () ->
                merger.step(
                    pipeline.table(),
                    () -> {
                      throw new CancellationException();
                    }))
        .isInstanceOf(CancellationException.class);

    assertThat(pipeline.parquetFilesOnDisk()).hasSize(8);
  }

  @Test
  void mergesTheOthersAroundAFileThatIsCutShort() throws IOException {
    commitMany(8);
    Path broken = pipeline.parquetFilesOnDisk().get(3);
    byte[] intact = Files.readAllBytes(broken);
    Files.write(broken, Arrays.copyOf(intact, 100));

    assertThat(merger.step(pipeline.table(), () -> {})).isTrue();

    Files.write(broken, intact);
    assertThat(rowsOfEachFile()).map(List::size).containsExactlyInAnyOrder(14, 2);
  }

  @Test
  void neverCopiesADamagedPageAndMergesTheOtherFilesWithoutIt() throws IOException {
    commitMany(8);
    Path broken = pipeline.parquetFilesOnDisk().get(3);
    byte[] bytes = Files.readAllBytes(broken);
    String second =
        "SELECT data_page_offset FROM parquet_metadata('%s') WHERE column_id = 2".formatted(broken);
    bytes[Integer.parseInt(DuckDb.rows(second).get(0)) - 3] ^= 1;
    Files.write(broken, bytes);

    assertThat(merger.step(pipeline.table(), () -> {})).isFalse();

    assertThat(pipeline.parquetFilesOnDisk()).hasSize(8);
    assertThat(pipeline.metrics.counter("siglake.compactor.merge.failures").count()).isOne();

    pipeline.clock.advance(Duration.ofMinutes(2));
    assertThat(merger.step(pipeline.table(), () -> {})).isTrue();
    assertThat(pipeline.view(Pipeline.LANE.index()).files()).hasSize(2);
  }

  @Test
  void rebuildsAFileWithoutAcceleratorsOnlyIfAskedTo() throws IOException {
    commitMany(1);
    Tampering.makeUnknown(pipeline.parquetFilesOnDisk().get(0));
    assertThat(merger.step(pipeline.table(), () -> {})).isFalse();

    Merger rebuilding = merger(true);
    assertThat(rebuilding.step(pipeline.table(), () -> {})).isTrue();

    TableFiles files = pipeline.beans.fresh(TableFiles.class);
    assertThat(files.open(files.list(pipeline.table()).get(0)).search())
        .isEqualTo(WriteOptions.Search.FILTERS_AND_INVERTED_INDEX);
    assertThat(merger(true).step(pipeline.table(), () -> {})).isFalse();
  }

  @Test
  void declaresABackfillCompleteOnlyWhenEveryFileHasTheColumn() throws IOException {
    commit("{\"n\":1,\"zone\":\"a\",\"zone\":\"b\"}", "{\"n\":2}");
    TableState unpromoted = pipeline.table();
    SchemaChange change = new SchemaChange(unpromoted);
    change.promote(Promotion.parse("zone:zone:string"));
    assertThat(pipeline.edits.apply(change)).isTrue();

    Append late = new Append(List.of(), Map.of(), Map.of(), Map.of());
    assertThat(pipeline.tableWriter.append(unpromoted, late))
        .isEqualTo(new CommitOutcome.LostRace("a column was added"));
    assertThat(merger.step(pipeline.table(), () -> {})).isTrue();
    assertThat(pipeline.table().property("siglake.promotion_backfill_complete.v1")).isEmpty();
    merger.step(pipeline.table(), () -> {});

    assertThat(pipeline.table().property("siglake.promotion_backfill_complete.v1"))
        .hasValue("true");
    assertThat(pipeline.table().property("siglake.promoted.v1"))
        .hasValue("{\"zone\":{\"column\":\"zone\",\"type\":\"string\"}}");
    assertThat(Pipeline.committed(pipeline.view(Pipeline.LANE.index()), "coalesce(zone, 'none')"))
        .containsExactly("b", "none");
  }

  private MergeJob rounds(int promotePercent, Claims claims) {
    Beans beans =
        pipeline.beans.with("auto-promote-min-pct=" + promotePercent, "auto-promote-max-columns=3");
    return beans
        .given(Claims.class, claims)
        .given(TableJobRunner.Factory.class, beans.fresh(TableJobRunner.Factory.class))
        .given(Promoter.class, beans.fresh(Promoter.class))
        .given(Merger.class, merger)
        .fresh(MergeJob.class);
  }

  /** With caches of its own, which no query of the test fills. */
  private Merger merger(boolean rebuilds) {
    return pipeline
        .beans
        .with("index-rebuild=" + rebuilds)
        .given(TableFiles.class, pipeline.beans.fresh(TableFiles.class))
        .fresh(Merger.class);
  }

  private static String at(int n, String time) {
    return "{\"n\":%d,\"timestamp\":\"2026-03-%sZ\"}".formatted(n, time);
  }

  private void commit(String first, String second) throws IOException {
    pipeline.send(first, second);
    pipeline.compactor().drainAll();
  }

  private void commitMany(int commits) throws IOException {
    for (int i = 0; i < commits; i++) {
      commit(at(2 * i, "01T10:00:00"), at(2 * i + 1, "01T11:00:00"));
    }
  }

  private List<List<String>> rowsOfEachFile() {
    TableView view = pipeline.view(Pipeline.LANE.index());
    return view.files().stream()
        .map(file -> DuckDb.rows("SELECT n FROM " + DuckDb.parquet(List.of(view.localPath(file)))))
        .toList();
  }
}
