package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.table.files.TableHistory;
import org.siglake.testing.FileTree;
import org.siglake.testing.ForgetfulDisk;
import org.siglake.wal.Wal;

/** One piece of work with one fault at one of its steps, and all that must hold afterwards. */
final class FaultTrial {
  static final Duration CLOCK_STEP = Duration.ofHours(1);

  /** Longer than any schedule pauses after a failure. */
  private static final Duration PAUSE = Duration.ofMinutes(6);

  private final Machine machine;
  private final Work work;
  private final Fault fault;
  private final int target;
  private int candidates;
  private String struck;

  /** The fault strikes at the step of this number, among those at which it can. */
  FaultTrial(Machine machine, Work work, Fault fault, int target) {
    this.machine = machine;
    this.work = work;
    this.fault = fault;
    this.target = target;
  }

  /** Tells of each step before it is taken, and of each commit afterwards too. */
  static void watch(Machine machine, ForgetfulDisk.Fault observer) {
    machine.disk.inject(
        (operation, path) -> {
          // A file is deleted before it is created, and directories are made just in case.
          boolean idle = operation.equals(Files.exists(path) ? "createDirectory" : "delete");
          if (!idle) {
            observer.before(operation, path);
          }
        });
    machine.database.beforeUpdate(() -> observer.before("commit", Path.of("catalog")));
    machine.database.afterUpdate(() -> observer.before("committed", Path.of("catalog")));
  }

  void run() {
    try {
      suffer();
      if (!fault.cutsPower()) {
        goOn();
      }
      restart();
      finish();
    } catch (IOException | RuntimeException | AssertionError e) {
      throw new AssertionError("%s, with %s at %s: %s".formatted(work, fault, struck, e), e);
    }
  }

  private void suffer() throws IOException {
    watch(machine, this::step);
    try {
      work.run(machine);
    } catch (IOException | RuntimeException e) {
      if (struck == null || fault == Fault.CLOCK_STEPS_BACK) {
        throw e;
      }
    }
    watch(machine, (operation, path) -> {});
    assertThat(struck).as("step %d", target).isNotNull();
  }

  private synchronized void step(String operation, Path path) throws IOException {
    if (struck != null) {
      if (fault.lingersAt(operation)) {
        throw fault.failure();
      }
    } else if (fault.canStrike(operation) && candidates++ == target) {
      struck = "step %d, %s %s".formatted(target, operation, path);
      if (fault == Fault.CLOCK_STEPS_BACK) {
        machine.clock.advance(CLOCK_STEP.negated());
      } else if (fault != Fault.POWER_CUT_KEEPS_ONLY_THE_STEP) {
        throw fault.failure();
      }
    }
  }

  /** The process that met the fault tries again. What it then promises must outlast a power cut. */
  private void goOn() throws IOException {
    checkRowsAndFiles();
    machine.clock.advance(PAUSE);
    work.run(machine);
    checkRowsAndFiles();
  }

  private void restart() throws IOException {
    if (fault == Fault.POWER_CUT_KEEPS_ONLY_THE_STEP) {
      machine.disk.reorder();
    }
    if (fault == Fault.POWER_CUT_LOSES_AND_TEARS_SOME) {
      // Neighbouring seeds would begin alike.
      machine.disk.cutPower(new Random(new SplittableRandom(target).nextLong()));
    } else {
      machine.disk.cutPower();
    }
    machine.start();
    checkRowsAndFiles();
  }

  private void finish() throws IOException {
    work.run(machine);
    machine.drain();
    machine.cleanUp();
    work.assertDone(machine);

    List<String> committed = machine.committed(Machine.LANE.index(), "n");
    machine.promises.checkAtTheEnd(committed.stream().map(Integer::valueOf).toList());
    assertThat(machine.bean(Wal.class).wholeBacklog(Machine.LANE).isEmpty())
        .as("an empty WAL")
        .isTrue();
    checkFiles();
    TableFiles files = machine.bean(TableFiles.class);
    assertThat(FileTree.files(files.localDirectory(), ".parquet"))
        .as("data files after the grace")
        .hasSameElementsAs(
            machine.tables().stream()
                .flatMap(table -> files.list(table).stream())
                .map(files::localPath)
                .toList());
  }

  private void checkRowsAndFiles() throws IOException {
    machine.recover();
    machine.promises.check(machine.rows());
    checkFiles();
  }

  private void checkFiles() throws IOException {
    Path warehouse = machine.bean(Warehouse.class).localDirectory();
    for (TableState table : machine.tables()) {
      for (WarehouseKey file : machine.bean(TableHistory.class).namedFiles(table)) {
        assertThat(warehouse.resolve(file.toString())).isNotEmptyFile();
      }
    }
  }
}
