package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.retention.Machine.LANE;
import static org.siglake.retention.Machine.TENANT;
import static org.siglake.retention.Machine.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.siglake.catalog.IfMatch;
import org.siglake.catalog.IndexManagement;
import org.siglake.compaction.merge.Promoter;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.retention.deletion.DeleteTask;
import org.siglake.retention.deletion.DeleteTasks;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.DroppedTableFences;
import org.siglake.table.LostRows;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.table.files.TableHistory;
import org.siglake.testing.Damage;
import org.siglake.wal.Wal;
import org.siglake.wal.write.WalWriter;

/**
 * Each thing that changes storage. All start from a table with a file of expired rows and two of
 * today's. {@link #run} is called again after it has failed, as a schedule or a client would.
 */
enum Work {
  INGEST {
    @Override
    void run(Machine machine) throws IOException {
      for (int request = 0; request < 3; request++) {
        machine.send();
      }
    }
  },

  RECOVERY {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.send();
      Files.writeString(
          machine.segmentIn("active"), "the start of a frame", StandardOpenOption.APPEND);
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.recover();
    }
  },

  DRAIN {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.send();
      machine.append(List.of(REJECT));
      machine.bean(WalWriter.class).close();
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.drain();
    }

    @Override
    void assertDone(Machine machine) {
      assertThat(machine.committed(IndexId.REJECTED_DOCUMENTS, "document")).containsExactly(REJECT);
    }
  },

  /** The same rows before their commit, after it, and once only their keys are left. */
  RESEND {
    @Override
    void prepare(Machine machine) {
      assertThat(List.of(machine.promises.nextRow(), machine.promises.nextRow())).isEqualTo(RESENT);
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.sendWithIds(RESENT.subList(0, 1));
      machine.sendWithIds(RESENT);
      machine.drain();
      machine.sendWithIds(RESENT);
      machine.releaseSegments();
      machine.sendWithIds(RESENT);
    }
  },
  /** A segment that is marked as committed, and that the catalog lacks. */
  REPLAY {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.send();
      machine.bean(WalWriter.class).close();
      Wal wal = machine.bean(Wal.class);
      wal.markCommitted(LANE, wal.sealedBacklog(LANE).sealed().first());
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.recover();
      machine.drain();
      machine.releaseSegments();
    }
  },
  DAMAGE_RECORD {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.send();
      machine.append(List.of(REJECT));
      machine.bean(WalWriter.class).close();
      Path segment = machine.segmentIn("sealed");
      Damage.truncate(segment, Files.size(segment) - 1);
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.drain();
    }

    @Override
    void assertDone(Machine machine) {
      assertThat(machine.table().losses()).map(LostRows::rows).containsExactly(1L);
    }
  },
  CONFIG_UPDATE {
    @Override
    void run(Machine machine) {
      while (!machine.table().config().equals(WIDER)) {
        machine.bean(TableEdits.class).replaceConfig(machine.table(), WIDER);
      }
    }

    @Override
    void assertDone(Machine machine) {
      assertThat(machine.table().schema().findField("level")).isNotNull();
      assertThat(machine.table().configVersion().number()).isEqualTo(2);
    }
  },

  MERGE {
    @Override
    void run(Machine machine) {
      machine.merge();
    }

    @Override
    void assertDone(Machine machine) {
      assertThat(machine.bean(TableFiles.class).list(machine.table())).hasSize(2);
    }
  },

  PROMOTION {
    @Override
    void run(Machine machine) throws IOException {
      require(machine.bean(Promoter.class).pass(machine.table()) != Promoter.Outcome.FAILED);
      machine.merge();
    }

    @Override
    void assertDone(Machine machine) {
      TableState table = machine.table();
      assertThat(table.promotions()).hasSize(1);
      assertThat(table.isBackfilled()).isTrue();
      String isCopied = table.promotions().get(0).column() + " = 'z' || n";
      assertThat(machine.committed(LANE.index(), isCopied)).containsOnly("true");
    }
  },

  RETENTION {
    @Override
    void run(Machine machine) throws IOException {
      machine.promises.doom(n -> n < 2);
      require(machine.bean(RetentionSweep.class).sweep(tenant -> true, expired -> {}));
    }
  },

  /** A file that is within the table's period, but larger than the limit of all. */
  SIZE_LIMIT {
    @Override
    void prepare(Machine machine) throws IOException {
      int row = machine.promises.nextRow();
      byte[] noise = new byte[Machine.MAX_STORED_BYTES];
      new Random(row).nextBytes(noise);
      String document = "{\"n\":%d,\"timestamp\":\"%s\",\"noise\":\"%s\"}";
      Instant time = machine.clock.instant().minus(Duration.ofDays(3));
      machine.append(List.of(document.formatted(row, time, HexFormat.of().formatHex(noise))));
      machine.promises.acknowledge(List.of(row));
      machine.drain();
      machine.promises.doom(n -> n == row);
    }

    @Override
    void run(Machine machine) throws IOException {
      RETENTION.run(machine);
    }
  },

  /** Its fence lies within a segment, and a row beyond that matches too. */
  DELETE_TASK {
    @Override
    void run(Machine machine) throws IOException {
      machine.promises.request("rows", machine::send);
      machine.promises.request(
          "task",
          () -> {
            machine.promises.doom(n -> n % 2 == 0);
            machine.delete("n % 2 = 0");
          });
      machine.promises.request("later rows", machine::send);
      machine.drain();
      require(machine.bean(DeleteRunner.class).runAll());
    }

    @Override
    void assertDone(Machine machine) throws IOException {
      List<DeleteTask> tasks = machine.bean(DeleteTasks.class).list(TENANT);
      assertThat(tasks)
          .allMatch(DeleteTask::hasEnded)
          .anyMatch(task -> task.state() == DeleteTask.State.DONE);
      // A request that was refused may have been stored all the same.
      assertThat(tasks.stream().mapToLong(DeleteTask::rowsDeleted).sum())
          .isBetween(machine.promises.doomedAndAcknowledged(), machine.promises.doomed());
    }
  },

  /** A delete task that finds its rows among the rejected documents. */
  ERASURE {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.append(List.of(REJECT, "{\"no\":\"other\"}"));
      machine.drain();
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.promises.request("task", () -> machine.delete("attr_get(attributes, 'no') = 'n'"));
      machine.drain();
      require(machine.bean(DeleteRunner.class).runAll());
    }

    @Override
    void assertDone(Machine machine) {
      assertThat(machine.committed(IndexId.REJECTED_DOCUMENTS, "document"))
          .containsExactly("{\"no\":\"other\"}");
    }
  },
  /** With rows in the WAL, which must not pass to the next index of the name. */
  INDEX_DELETION {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.send();
    }

    @Override
    void run(Machine machine) throws IOException {
      IndexManagement indexes = machine.bean(IndexManagement.class);
      machine.promises.request(
          "deletion",
          () -> {
            machine.promises.doom(n -> true);
            if (machine.findTable().isPresent()) {
              indexes.delete(TENANT, LANE.index(), IfMatch.NONE);
            }
          });
      if (machine.findTable().isEmpty()) {
        indexes.create(TENANT, Machine.config(""));
      }
      machine.promises.request("later rows", machine::send);
    }
  },

  /** Expires snapshots, and deletes replaced files, an orphan, segments and a watermark. */
  CLEAN_UP {
    @Override
    void prepare(Machine machine) throws IOException {
      machine.merge();
      String orphan = machine.table().location() + "/data/orphan.parquet";
      machine.bean(Warehouse.class).newOutputFile(orphan).create().close();
      machine.bean(WalWriter.class).close();
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.cleanUp();
    }

    @Override
    void assertDone(Machine machine) {
      assertThat(TableHistory.replacedSnapshots(machine.table())).isEmpty();
      assertThat(machine.table().writers()).isEmpty();
    }
  },

  /** Deletes the files and the fence of a deleted index. */
  PURGE {
    @Override
    void prepare(Machine machine) throws IOException {
      INDEX_DELETION.run(machine);
      machine.drain();
      machine.bean(WalWriter.class).close();
    }

    @Override
    void run(Machine machine) throws IOException {
      machine.cleanUp();
    }

    @Override
    void assertDone(Machine machine) throws IOException {
      assertThat(machine.bean(DroppedTables.class).list(tenant -> true)).isEmpty();
      assertThat(machine.bean(DroppedTableFences.class).all()).isEmpty();
    }
  };

  private static final List<Integer> RESENT = List.of(6, 7);
  private static final String REJECT = "{\"no\":\"n\"}";
  private static final IndexConfig WIDER =
      Machine.config(", {\"name\": \"level\", \"type\": \"long\"}");

  /** Runs without faults, in a process that is then killed. */
  void prepare(Machine machine) throws IOException {}

  abstract void run(Machine machine) throws IOException;

  /** What must hold in the end, beyond that each row and each file is as it should be. */
  void assertDone(Machine machine) throws IOException {}
}
