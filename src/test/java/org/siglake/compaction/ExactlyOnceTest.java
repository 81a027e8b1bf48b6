package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.compaction.Pipeline.reject;
import static org.siglake.compaction.Pipeline.row;
import static org.siglake.testing.FlakyDatabase.once;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.drain.Compactor;
import org.siglake.freshness.TableView;
import org.springframework.util.unit.DataSize;

class ExactlyOnceTest extends PipelineFixture {
  private static void dropConnection() throws SQLException {
    throw new SQLException("dropped");
  }

  @Test
  void commitThatAppliesAndThenReportsFailureDeletesNothingAndIsNotRepeated() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.database.afterUpdate(once(ExactlyOnceTest::dropConnection));
    List<Path> deleted = new ArrayList<>();
    disk.inject(
        (operation, path) -> {
          if (operation.equals("delete") && Files.exists(path)) {
            deleted.add(path);
          }
        });

    assertThat(pipeline.compactor().drainAll()).isFalse();
    assertThat(pipeline.segments("processing")).hasSize(1);
    assertThat(pipeline.visible()).containsExactly(1, 2);

    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactly(1, 2);
    assertThat(pipeline.segments("committed")).hasSize(1);
    assertThat(snapshots()).hasSize(1);
    assertThat(deleted).isEmpty();
  }

  @Test
  void commitOfARivalSurvivesOneThatAppliedAndThenReportedFailure() throws IOException {
    pipeline.send(row(1), row(2));
    try (Pipeline rival = rival()) {
      pipeline.database.afterUpdate(
          once(
              () -> {
                rival.send(row(3), row(4));
                rival.compactor().drainAll();
                dropConnection();
              }));
      pipeline.compactor().drainAll();
      assertThat(pipeline.compactor().drainAll()).isTrue();
    }
    assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2, 3, 4);
  }

  @Test
  void commitThatFailsBeforeItAppliesIsMadeAgain() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.database.beforeUpdate(once(ExactlyOnceTest::dropConnection));

    assertThat(pipeline.compactor().drainAll()).isFalse();
    assertThat(pipeline.committed()).isEmpty();
    assertThat(pipeline.visible()).containsExactly(1, 2);

    assertThat(pipeline.compactor().drainAll()).isTrue();
    assertThat(pipeline.committed()).containsExactly(1, 2);
  }

  @Test
  void drainThatIsOvertakenAtTheLastMomentCommitsNothingAndLeavesNoFile() throws IOException {
    pipeline.send(row(1), reject(2));
    try (Pipeline rival = rival()) {
      pipeline.database.beforeUpdate(once(() -> rival.compactor().drainAll()));
      assertThat(pipeline.compactor().drainAll()).isTrue();
    }
    assertThat(pipeline.committed()).containsExactly(1);
    assertThat(pipeline.rejected()).containsExactly(reject(2));
    assertThat(pipeline.parquetFilesOnDisk()).hasSize(2);
  }

  @Test
  void drainThatIsOvertakenForPartOfItsBatchCommitsOnlyTheRest() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.send(row(3), row(4));
    try (Pipeline rival = rival()) {
      pipeline.database.beforeUpdate(
          once(() -> rival.compactor(DataSize.ofBytes(1)).drainDue(Pipeline.LANE, 0)));
      assertThat(pipeline.compactor().drainAll()).isTrue();
    }
    assertThat(pipeline.committed()).containsExactlyInAnyOrder(1, 2, 3, 4);
    assertThat(snapshots()).hasSize(2);
  }

  @Test
  void segmentThatTurnsUpAgainIsNotCommittedTwice() throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.compactor().drainAll();
    Path committed = pipeline.segments("committed").get(0);
    disk.move(
        committed, committed.getParent().resolveSibling("sealed").resolve(committed.getFileName()));

    assertThat(pipeline.visible()).containsExactly(1, 2);
    pipeline.compactor().drainAll();
    assertThat(pipeline.committed()).containsExactly(1, 2);
    assertThat(pipeline.segments("sealed")).isEmpty();
  }

  @Test
  void viewKeepsItsRowsWhileTheyAreSealedCommittedAndJoinedByOthers() throws IOException {
    pipeline.send(row(1));
    TableView pinned = pipeline.view(Pipeline.LANE.index());
    pipeline.send(row(2));
    assertThat(pipeline.visible()).containsExactly(1, 2);
    pipeline.compactor().drainAll();

    assertThat(Pipeline.visible(pinned)).containsExactly(1);
  }

  @Test
  void twoRacingDrainsCommitEachRowOnceWhileAReaderSeesAllThatIsAcknowledged() throws Exception {
    int segments = 40;
    AtomicInteger acknowledged = new AtomicInteger();
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Pipeline rival = rival()) {
      List<Future<?>> drains = new ArrayList<>();
      for (Pipeline process : List.of(pipeline, rival)) {
        Compactor compactor = process.compactor(DataSize.ofKilobytes(1));
        drains.add(
            threads.submit(
                () -> {
                  while (acknowledged.get() < segments
                      || !process.wal.sealedBacklog(Pipeline.LANE).sealed().isEmpty()) {
                    assertThat(compactor.drainAll()).isTrue();
                  }
                  return null;
                }));
      }
      while (!drains.stream().allMatch(Future::isDone)) {
        if (acknowledged.get() < segments) {
          pipeline.send(row(acknowledged.get()), reject(acknowledged.get()));
          acknowledged.incrementAndGet();
        }
        assertThat(pipeline.visible()).hasSize(acknowledged.get()).doesNotHaveDuplicates();
      }
      for (Future<?> drain : drains) {
        drain.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(pipeline.committed()).hasSize(segments).doesNotHaveDuplicates();
    assertThat(pipeline.rejected()).hasSize(segments).doesNotHaveDuplicates();
  }
}
