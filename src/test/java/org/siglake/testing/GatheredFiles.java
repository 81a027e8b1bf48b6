package org.siglake.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.mapping.IndexId;
import org.siglake.sql.PodLogs;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;

/** Has a server's own merges gather the rows of some pods by stream. */
public final class GatheredFiles {
  public static final String[] FLAGS = {"--merge-target-bytes=256KiB", "--merge-quiet-secs=5"};
  public static final int ROWS = 24_000;

  private GatheredFiles() {}

  /** The server must have {@link #FLAGS}. */
  public static void load(TestServer server, String index) {
    PodLogs logs = new PodLogs(Seeds.seed());
    // Each file is below half the target, and together they exceed the target.
    for (int rows = 0; rows < ROWS; rows += 1000) {
      server.bulkCommitted(index, logs.documents(1000));
    }
    await().atMost(Duration.ofMinutes(1)).until(() -> arePresent(server, index));
  }

  private static boolean arePresent(TestServer server, String index) {
    TableState table =
        server.bean(Tables.class).load(TenantId.DEFAULT, new IndexId(index)).orElseThrow();
    return server.bean(TableFiles.class).list(table).stream().anyMatch(DataFileNames::isGathered);
  }
}
