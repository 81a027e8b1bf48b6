package org.siglake.retention.cleanup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Rejects;
import org.siglake.compaction.drain.Compactor;
import org.siglake.mapping.IndexId;
import org.siglake.retention.UpkeepFixture;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.FileTree;
import org.siglake.testing.Frames;
import org.siglake.upkeep.TableJob;
import org.siglake.upkeep.TableJob.Next;
import org.siglake.upkeep.TableJobRunner;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.format.WriterId;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalWriter;

class CleanupTest extends UpkeepFixture {
  @BeforeEach
  void create() {
    createIndex();
  }

  @Test
  void graceOfAFileCountsFromWhenItStoppedBeingCurrent() throws IOException {
    server.commit(index, row(1));
    server.commit(index, row(2));
    List<Path> replaced = files(".parquet");
    for (Path file : files("")) {
      backdate(file);
    }
    removeAllFiles();
    // So many commits that the snapshots which named the files go long before their grace is over.
    for (int n = 3; n < 10; n++) {
      server.commit(index, row(n));
    }

    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(metadata().snapshots()).hasSize(MAX_SNAPSHOTS);
    assertThat(replaced).allMatch(Files::exists);

    server.cleanUpAfter(STATED_TIME);
    assertThat(replaced).noneMatch(Files::exists);
    assertThat(numbers()).containsExactly(3, 4, 5, 6, 7, 8, 9);
  }

  @Test
  void quietTableKeepsOnlyWhatItsCurrentSnapshotNeeds() throws IOException {
    for (int n = 0; n < 3; n++) {
      server.commit(index, row(n));
    }

    server.cleanUpAfter(Duration.ofSeconds(30));
    assertThat(segments()).hasSize(3);

    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(metadata().snapshots()).hasSize(3);
    assertThat(segments()).isEmpty();

    server.cleanUpAfter(STATED_TIME);
    assertThat(metadata().snapshots()).hasSize(1);
    assertThat(files(".metadata.json")).hasSize(2);
    assertThat(files(".avro")).as("a manifest list, and a manifest for each file").hasSize(4);
    assertThat(server.bean(RetiredFiles.class).batches(Warehouse.tableKey(metadata().location())))
        .isEmpty();
    server.commit(index, row(3));
    assertThat(numbers()).containsExactly(0, 1, 2, 3);
  }

  @Test
  void commitsOfTheCleanUpDoNotKeepAnIdleTableBusy() throws IOException {
    for (int commit = 0; commit < 3; commit++) {
      server.bean(TableEdits.class).startEpoch(server.table(index));
    }
    SnapshotExpiry expiry = server.bean(SnapshotExpiry.class);
    Instant lastCommit = Instant.ofEpochMilli(metadata().lastUpdatedMillis());

    assertThat(expiry.due(server.table(index)))
        .isEqualTo(lastCommit.plus(GRACE).plus(GRACE.dividedBy(20)));
    server.cleanUpAfter(STATED_TIME);
    assertThat(expiry.due(server.table(index))).isEqualTo(TableJob.NEVER);
  }

  @Test
  void aTableTakesCommitsAfterTheClockHasSteppedBack() throws IOException {
    server.commit(index, row(1));
    server.commit(index, row(2));
    dateMetadataAYearAhead();
    server.commit(index, row(3));
    assertThat(metadata().currentSnapshot().summary()).containsEntry("total-records", "3");

    dateMetadataAYearAhead();
    server.bean(TableEdits.class).startEpoch(server.table(index));
    server.cleanUpAfter(STATED_TIME);

    assertThat(metadata().snapshots()).hasSize(1);
    assertThat(numbers()).containsExactly(1, 2, 3);
  }

  private void dateMetadataAYearAhead() throws IOException {
    Path file = server.bean(Warehouse.class).localPath(server.table(index).metadataLocation());
    dateAhead(file, Duration.ofDays(365));
    assertThat(metadata().lastUpdatedMillis()).isGreaterThan(System.currentTimeMillis());
  }

  @Test
  void fenceStaysWhileItsWriterCanHaveRowsBehindIt() throws IOException {
    server.bulk(index, List.of(row(1)));
    deleteIndex();
    server.cleanUpAfter(STATED_TIME);

    createIndex();
    server.commit(index, row(2));
    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void metadataOfALostRaceGoesWithoutCostingAnybodyTheirCommit() throws IOException {
    server.commit(index, row(1));
    Path lost =
        Files.writeString(server.folder(index).resolve("metadata/00001-a.metadata.json"), "");
    backdate(lost);
    TableState before = server.table(index);

    server.bean(OrphanSweep.class).sweep(before);

    assertThat(lost).doesNotExist();
    assertThat(server.table(index).metadataLocation()).isEqualTo(before.metadataLocation());
  }

  @Test
  void tableThatHasNotChangedIsNotVisited() throws IOException {
    TableJobRunner runner = server.bean(TableJobRunner.Factory.class).named("test");
    Instant later = server.clock.instant().plusSeconds(600);
    List<String> visited = new ArrayList<>();
    Runnable pass =
        () ->
            runner.pass(
                lane -> lane.index().value().equals(index),
                table -> {
                  visited.add(table.metadataLocation());
                  return Next.onChangeOrAt(later);
                });

    pass.run();
    pass.run();
    assertThat(visited).hasSize(1);
    server.commit(index, row(1));
    pass.run();
    pass.run();
    assertThat(visited).hasSize(2);
    server.clock.advance(Duration.ofSeconds(600));
    pass.run();
    assertThat(visited).hasSize(3);
  }

  @Test
  void orphansGoAfterTheGraceButStatisticsAndTaggedFilesStay() throws IOException {
    server.commit(index, row(1));
    Path statistics = Files.writeString(server.folder(index).resolve("metadata/a.stats"), "PFA1");
    try (JdbcCatalog catalog =
        new JdbcCatalog(properties -> server.bean(Warehouse.class), null, false)) {
      catalog.initialize(
          "siglake",
          Map.of("uri", "jdbc:sqlite:" + directory.resolve("catalog.db"), "warehouse", "unused"));
      Table table = catalog.loadTable(TableIdentifier.of("default", index));
      long snapshot = table.currentSnapshot().snapshotId();
      table.manageSnapshots().createTag("kept", snapshot).commit();
      // In another spelling of the path than ours.
      String location = "file:" + statistics.toRealPath();
      table
          .updateStatistics()
          .setStatistics(new GenericStatisticsFile(snapshot, location, 4, 4, List.of()))
          .commit();
    }
    List<Path> tagged = files(".parquet");
    removeAllFiles();
    Path orphan = Files.writeString(server.folder(index).resolve("data/orphan.parquet"), "");

    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(orphan).exists();

    server.cleanUpAfter(STATED_TIME);
    assertThat(orphan).doesNotExist();
    assertThat(statistics).exists();
    assertThat(files(".parquet")).isEqualTo(tagged);
  }

  @Test
  void drainThatWasPausedWhileItsFilesWereSweptStartsAgain() throws IOException {
    double before = server.metric("siglake_cleanup_deleted_orphans_total");
    Future<Path> swept = sweepAtNextDataFile(index);

    server.commit(index, row(1), row(2));

    assertThat(swept).succeedsWithin(Duration.ZERO, PATH).doesNotExist();
    assertThat(server.metric("siglake_cleanup_deleted_orphans_total")).isGreaterThan(before);
    assertThat(numbers()).containsExactly(1, 2);
  }

  @Test
  void auditThatWasPausedWhileItsFileWasSweptWritesItAgain() {
    server.bean(Indexes.class).find(TenantId.DEFAULT, IndexId.QUERY_AUDIT).orElseThrow();
    Future<Path> swept = sweepAtNextDataFile("query_audit");

    server.sql("SELECT 4711");

    assertThat(swept).succeedsWithin(Duration.ofMinutes(1), PATH).doesNotExist();
    String rows = "SELECT status FROM query_audit WHERE query = 'SELECT 4711'";
    await().untilAsserted(() -> assertThat(server.column(rows)).containsExactly("succeeded"));
  }

  @Test
  void rejectsThatAreRecordedAndNotYetForwardedAreLive() throws IOException {
    server.bulk(index, List.of("{\"lacks\":\"n\"}"));
    server.seal();
    server.bean(Rejects.class).table(TenantId.DEFAULT);
    Path metadata = server.folder("rejected_documents").resolve("metadata");
    server.disk.inject(
        (operation, path) -> {
          if (operation.equals("write") && path.startsWith(metadata)) {
            throw new IOException("Input/output error");
          }
        });
    assertThat(server.bean(Compactor.class).drainAll()).isFalse();
    server.disk.heal();

    server.cleanUpAfter(STATED_TIME);
    server.drain();

    assertThat(
            server.column(
                "SELECT document FROM rejected_documents WHERE index_id = '" + index + "'"))
        .containsExactly("{\"lacks\":\"n\"}");
  }

  @Test
  void fileThatTheListingLacksStopsTheSearchForOrphans() throws IOException {
    server.commit(index, row(1));
    Path named = files(".parquet").get(0);
    Path renamed = Files.move(named, named.resolveSibling("renamed.parquet"));
    Files.createSymbolicLink(named, renamed);
    backdate(renamed);

    assertThatThrownBy(() -> server.bean(OrphanSweep.class).sweep(server.table(index)))
        .hasMessageContainingAll("No orphan is deleted", named.getFileName().toString());
    assertThat(numbers()).containsExactly(1);
  }

  @Test
  void catalogThatIsAnOldCopyStopsTheSearchForOrphans() throws IOException {
    Path newer =
        Files.writeString(server.folder(index).resolve("metadata/00007-a.metadata.json"), "");
    backdate(newer);

    assertThatThrownBy(() -> server.bean(OrphanSweep.class).sweep(server.table(index)))
        .hasMessageContaining("Is the catalog an old copy?");
    assertThat(newer).exists();
  }

  @Test
  void watermarkGoesOnlyOnceItsWriterAndItsSegmentsAreGone() throws IOException {
    server.commit(index, row(1));
    List<WriterId> living = server.table(index).writers();
    try (WalWriter other =
        WalWriter.open(server.bean(Wal.class), server.bean(WalSettings.class), server.clock)) {
      other
          .append(server.table(index).lane(), Frames.of(List.of(row(2))), Urgency.BATCHED)
          .sync()
          .await();
    }
    TableState stale = server.table(index);
    server.drain();
    List<WriterId> ended = new ArrayList<>(server.table(index).writers());
    ended.removeAll(living);

    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(server.table(index).writers()).hasSize(2);
    server.cleanUpAfter(STATED_TIME);
    assertThat(server.table(index).writers()).isEqualTo(living);

    Append again = new Append(List.of(), Map.of(ended.get(0).value(), 1L), Map.of(), Map.of());
    assertThat(server.bean(TableWriter.class).append(stale, again))
        .isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(numbers()).containsExactly(1, 2);
  }

  @Test
  void rewriteThatOutlastsTheSnapshotItBeganWithStillCommits() throws IOException {
    server.commit(index, row(1));
    TableState seen = server.table(index);
    List<DataFile> first = server.bean(TableFiles.class).list(seen);
    for (int n = 2; n < 9; n++) {
      server.commit(index, row(n));
    }
    server.cleanUpAfter(Duration.ZERO);

    assertThat(server.bean(TableWriter.class).rewrite(seen, Rewrite.removing(first)))
        .isInstanceOf(CommitOutcome.Committed.class);
  }

  /** Lets the grace pass between the writing of a table's next file and its commit. */
  private static Future<Path> sweepAtNextDataFile(String table) {
    Path folder = server.folder(table).getFileName();
    CompletableFuture<Path> swept = new CompletableFuture<>();
    server.disk.atNextDataFile(
        file -> file.getParent().getParent().endsWith(folder),
        file -> {
          server.cleanUpAfter(STATED_TIME);
          swept.complete(file);
        });
    return swept;
  }

  private void removeAllFiles() {
    TableState table = server.table(index);
    server
        .bean(TableWriter.class)
        .rewrite(table, Rewrite.removing(server.bean(TableFiles.class).list(table)));
  }

  private List<Path> segments() throws IOException {
    return FileTree.files(directory.resolve("wal/lanes/default"), ".wal").stream()
        .filter(path -> path.getParent().getParent().endsWith(index))
        .toList();
  }

  private static void backdate(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(7))));
  }
}
