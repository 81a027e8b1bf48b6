package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.siglake.testing.TestServer;

/** A dry run counts what a task would delete, and changes nothing. */
class DeleteDryRunTest extends DeleteFixture {
  @Test
  void dryRunWarnsOfAFieldThatNoRowHas() throws IOException {
    server.commit(index, document(1, "status", 500));

    assertThat(dryRun("search('-statsu:500')").get("warnings").toString())
        .contains(index, "statsu", "Did you mean");
    assertThat(dryRun("search('-status:500')").get("warnings")).isEmpty();
  }

  @Test
  void dryRunQuotesNoRowAndNullIsNeitherDryNorReal() throws IOException {
    server.commit(index, document(1, "message", "secret"));
    String body =
        "{\"index_id\": \"%s\", \"predicate_sql\": \"message::int = 1\", \"dry_run\": %s}";

    assertThat(expect(400, server.postQuery(TASKS, body.formatted(index, true))).toString())
        .contains("TRY_CAST")
        .doesNotContain("secret");
    expect(400, server.postQuery(TASKS, body.formatted(index, null)));
  }

  @Test
  void dryRunCountsCommittedAndWaitingRowsAndChangesNothing() throws IOException {
    server.commit(index, row(1), row(2), row(3));
    server.bulk(index, List.of(row(5), row(6)));
    String before = server.table(index).metadataLocation();
    String tasks = TestServer.get(server.queryUrl() + TASKS).body();

    assertThat(dryRun("n % 2 = 1").get("rows_matched").asInt()).isEqualTo(3);

    assertThat(server.table(index).metadataLocation()).isEqualTo(before);
    assertThat(TestServer.get(server.queryUrl() + TASKS).body()).isEqualTo(tasks);
  }
}
