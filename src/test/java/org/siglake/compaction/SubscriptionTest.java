package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.compaction.Pipeline.row;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.siglake.bytes.ByteBuilder;
import org.siglake.compaction.merge.Merger;
import org.siglake.freshness.Subscription;
import org.siglake.freshness.SubscriptionCursor;
import org.siglake.table.files.IncrementalScan;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.TestServer;

class SubscriptionTest extends PipelineFixture {
  private final BufferAllocator allocator = new RootAllocator();
  private final List<Integer> rows = new ArrayList<>();

  @AfterEach
  void findNoLeak() {
    allocator.close();
  }

  private Subscription subscription() {
    return new Subscription(
        pipeline.indexes,
        pipeline.beans.fresh(TableFiles.class),
        pipeline.beans.get(IncrementalScan.class),
        allocator,
        Pipeline.LANE.table(),
        new Subscription.Listener() {
          @Override
          public void row(ByteBuilder json) {
            rows.add(TestServer.JSON.readTree(json.toString()).get("n").asInt());
          }

          @Override
          public void reached(SubscriptionCursor cursor) {}
        });
  }

  private void commit(String... documents) throws IOException {
    pipeline.send(documents);
    pipeline.compactor().drainAll();
  }

  private void merge() {
    pipeline.beans.with("merge-quiet-secs=0").fresh(Merger.class).step(pipeline.table(), () -> {});
  }

  /** As another engine would, through Iceberg's stock catalog. */
  private void change(Consumer<Table> change) {
    try (JdbcCatalog catalog = new JdbcCatalog(properties -> pipeline.warehouse, null, false)) {
      catalog.initialize(
          "siglake",
          Map.of("uri", "jdbc:sqlite:" + directory.resolve("catalog.db"), "warehouse", "unused"));
      change.accept(catalog.loadTable(TableIdentifier.of("default", "app")));
    }
  }

  @Test
  void lateRowsArriveAndMergedOnesDoNotRepeatThoughManifestsMergeToo() throws IOException {
    change(
        table -> table.updateProperties().set("commit.manifest.min-count-to-merge", "2").commit());
    commit(row(1), row(2));
    SubscriptionCursor cursor = subscription().start(null);
    commit(row(3), row(4));
    merge();
    commit("{\"n\":5,\"timestamp\":\"2001-01-01T00:00:00Z\"}", row(6));
    change(
        table ->
            table
                .newDelete()
                .deleteFile(pipeline.view(Pipeline.LANE.index()).files().get(0))
                .commit());

    subscription().catchUp(subscription().catchUp(cursor));
    assertThat(snapshots()).map(Snapshot::operation).contains("replace", "delete");
    assertThat(rows).containsExactlyInAnyOrder(3, 4, 5, 6);
  }

  @Test
  void refusesToSkipAnExpiredCommitAndToFollowAnotherTable() throws IOException {
    SubscriptionCursor behind = subscription().start(null);
    commit(row(1), row(2));
    SubscriptionCursor current = subscription().start(null);
    commit(row(3), row(4));
    change(
        table ->
            table.expireSnapshots().expireSnapshotId(snapshots().get(0).snapshotId()).commit());

    assertThatThrownBy(() -> subscription().catchUp(behind))
        .hasMessageContainingAll("commit 1", "expired", "--since");
    subscription().catchUp(current);
    assertThat(rows).containsExactly(3, 4);
    assertThatThrownBy(() -> subscription().catchUp(new SubscriptionCursor("other", 0)))
        .hasMessageContaining("another table");
  }
}
