package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.catalog.IndexManagement;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.FileSystemUtils;

/**
 * Puts each {@link Work} through each {@link Fault}. Among the {@code services} tests it tries one
 * step for each pair, chosen at random. With {@code -Dfaults.all=true} it tries every step, which
 * takes minutes. {@code -Dfaults.work} takes a pattern for the names of the work.
 */
class FaultsTest {
  private static final boolean EVERY_STEP = Boolean.getBoolean("faults.all");
  private static final String CHOSEN_WORK = System.getProperty("faults.work", ".*");
  private static final int RESERVE_SLICES = 8;

  @TempDir static Path temporary;
  private static Path directory;
  private static ManualServer model;
  private static Image table;

  private record Step(String operation, Path path) {
    boolean admits(Fault fault) {
      return fault.canStrike(operation);
    }
  }

  /** A copy of a machine's storage, and what had been promised when it was taken. */
  private record Image(Path copy, Promises promises) {
    static Image of(Machine machine) throws IOException {
      machine.close();
      Path copy = Files.createTempDirectory(temporary, "image");
      FileSystemUtils.copyRecursively(directory, copy);
      return new Image(copy, machine.promises);
    }

    void restore() throws IOException {
      FileSystemUtils.deleteRecursively(directory);
      FileSystemUtils.copyRecursively(copy, directory);
    }

    Machine boot() throws IOException {
      return new Machine(model, directory, promises.copy());
    }
  }

  @BeforeAll
  static void fillATable() throws IOException {
    directory = temporary.resolve("machine");
    model =
        ManualServer.start(
            temporary.resolve("model"),
            "--warehouse=" + Machine.warehouse(directory),
            "--merge-quiet-secs=0",
            "--max-stored-bytes=" + Machine.MAX_STORED_BYTES,
            "--auto-promote-min-pct=50");
    Machine machine = new Machine(model, directory, new Promises());
    // Slices of one byte, or every trial would copy 16 MiB.
    RecordStore reserve = machine.bean(RecordStore.class).folder("reserve");
    for (int slice = 0; slice < RESERVE_SLICES; slice++) {
      reserve.writeFile(Integer.toString(slice), out -> out.write(0));
    }
    machine.bean(IndexManagement.class).create(Machine.TENANT, Machine.config(""));
    for (int days : new int[] {30, 0, 0}) {
      machine.send(Duration.ofDays(days));
      machine.drain();
    }
    machine.bean(WalWriter.class).close();
    table = Image.of(machine);
  }

  @AfterAll
  static void stop() {
    model.close();
  }

  /** Each at the last step on a matching path. */
  @ParameterizedTest
  @CsvSource({
    "CONFIG_UPDATE, CLOCK_STEPS_BACK, catalog",
    "PROMOTION, CLOCK_STEPS_BACK, catalog",
    "PURGE, CLOCK_STEPS_BACK, catalog",
    "PURGE, POWER_CUT_KEEPS_ONLY_THE_STEP, .*/dropped/.*",
    "DELETE_TASK, FAILED_SYNC, .*/delete-tasks/default",
    "SIZE_LIMIT, COMMIT_APPLIES_AND_REPORTS_FAILURE, catalog",
    "INGEST, FAILED_SYNC, .*wal",
    "RESEND, FAILED_SYNC, .*/released/.*",
    "MERGE, COMMIT_APPLIES_AND_REPORTS_FAILURE, catalog"
  })
  void survivesTheFaultsThatAreEasiestToGetWrong(Work work, Fault fault, String path)
      throws IOException {
    Image start = prepared(work);
    List<Step> steps = stepsOf(work, start).stream().filter(step -> step.admits(fault)).toList();
    int target =
        IntStream.range(0, steps.size())
            .filter(step -> steps.get(step).path().toString().matches(path))
            .max()
            .orElseThrow();
    attempt(work, start, fault, target);
  }

  @Tag("services")
  @TestFactory
  List<DynamicTest> keepsEveryPromiseAndFinishesTheWork() throws IOException {
    List<DynamicTest> trials = new ArrayList<>();
    Random random = Seeds.random();
    for (Work work : Work.values()) {
      if (work.name().matches(CHOSEN_WORK)) {
        trials.addAll(trials(work, random));
      }
    }
    return trials;
  }

  private static List<DynamicTest> trials(Work work, Random random) throws IOException {
    Image start = prepared(work);
    List<Step> steps = stepsOf(work, start);
    assertThat(steps).as("steps of %s", work).isNotEmpty();

    List<DynamicTest> trials = new ArrayList<>();
    for (Fault fault : Fault.values()) {
      int count = (int) steps.stream().filter(step -> step.admits(fault)).count();
      IntStream targets =
          EVERY_STEP || count == 0
              ? IntStream.range(0, count)
              : IntStream.of(random.nextInt(count));
      targets.forEach(
          target ->
              trials.add(
                  DynamicTest.dynamicTest(
                      "%s, %s at step %d".formatted(work, fault, target),
                      () -> attempt(work, start, fault, target))));
    }
    return trials;
  }

  private static Image prepared(Work work) throws IOException {
    table.restore();
    Machine machine = table.boot();
    work.prepare(machine);
    return Image.of(machine);
  }

  private static List<Step> stepsOf(Work work, Image start) throws IOException {
    List<Step> steps = new CopyOnWriteArrayList<>();
    start.restore();
    try (Machine machine = start.boot()) {
      FaultTrial.watch(machine, (operation, path) -> steps.add(new Step(operation, path)));
      work.run(machine);
    }
    return steps;
  }

  private static void attempt(Work work, Image start, Fault fault, int target) throws IOException {
    start.restore();
    if (fault == Fault.CLOCK_STEPS_BACK) {
      for (Path file : FileTree.files(directory, ".metadata.json")) {
        UpkeepFixture.dateAhead(file, FaultTrial.CLOCK_STEP);
      }
    }
    try (Machine machine = start.boot()) {
      new FaultTrial(machine, work, fault, target).run();
    }
  }
}
