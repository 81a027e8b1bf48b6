package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.siglake.datafile.index.RowIndex;
import org.siglake.retention.cleanup.CopyCleanup;
import org.siglake.table.files.CacheSweep;
import org.siglake.table.files.TableFiles;

/** The copies that go in the background. */
class DeleteSweepsTest extends DeleteFixture {
  @Test
  void failedTaskForgetsItsPredicateAndTheRowThatItQuotesAfterTheGrace() throws IOException {
    server.commit(index, document(1, "message", "f1secret"));
    String failed = submit("CAST(message AS int) = 1 OR message = 'f2secret'");
    runTasks();
    String orphaned = submit("message = 'f3secret'");
    deleteIndex();

    sweepAfter(ALMOST_GRACE);
    assertThat(task(failed).toString()).contains("f1secret", "f2secret");
    sweepAfter(STATED_TIME);

    for (String id : List.of(failed, orphaned)) {
      assertThat(task(id).get("state").asString()).isEqualTo("failed");
      assertThat(recordOf(id)).content().doesNotContain("secret");
    }
  }

  @Test
  void rejectedDocumentsOfADeletedIndexDoNotWaitForTheGrace() throws IOException {
    server.commit(index, "{}");
    deleteIndex();

    sweepAfter(Duration.ZERO);

    assertThat(server.number("SELECT count(*) FROM rejected_documents")).isZero();
  }

  @Test
  void damagedSegmentGoesWhenRetentionHasTakenItsRows() throws IOException {
    deleteIndex();
    createIndex(Duration.ofDays(3));
    Path copy = damagedCopy("old");

    sweepAfter(Duration.ofDays(2));
    assertThat(copy).exists();
    sweepAfter(Duration.ofDays(4));

    assertThat(copy).doesNotExist();
  }

  @Test
  void memoryKeepsWhatIsKnownOfAFileOnlyWhileItsTableHasIt() throws IOException {
    server.commit(index, row(1));
    TableFiles files = server.bean(TableFiles.class);
    DataFile file = files.list(server.table(index)).get(0);
    RowIndex cached = files.index(file).orElseThrow();

    server.bean(CacheSweep.class).run();
    assertThat(files.index(file)).containsSame(cached);
    deleteIndex();
    server.bean(CacheSweep.class).run();

    assertThat(files.index(file).orElseThrow()).isNotSameAs(cached);
  }

  private static void sweepAfter(Duration time) throws IOException {
    server.clock.setShift(time);
    server.fresh(CopyCleanup.class).run();
  }
}
