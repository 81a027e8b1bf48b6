package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.compaction.Pipeline.reject;
import static org.siglake.compaction.Pipeline.row;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.ForgetfulDisk;

/** Cuts the power at each step of a small life: create, append, seal, drain, reject, recover. */
@Tag("services")
class PowerCutTest {
  @TempDir Path temporary;

  private enum Loss {
    EVERYTHING_UNSYNCED,
    SOME_OF_IT
  }

  @ParameterizedTest
  @EnumSource
  void keepsEveryAcknowledgedRowOnceWhereverThePowerFails(Loss loss) throws IOException {
    int step = 0;
    while (new Life(step, loss).wasCutShort()) {
      step++;
    }
    assertThat(step).as("steps that touch the disk or the catalog").isGreaterThan(100);
  }

  private final class Life {
    private final Path directory;
    private final ForgetfulDisk disk;
    private final int lastStep;
    private final Loss loss;
    private final List<Integer> rows = new ArrayList<>();
    private final List<String> rejects = new ArrayList<>();
    private int steps;
    private String cutAt = "the end";

    Life(int lastStep, Loss loss) throws IOException {
      this.directory = temporary.resolve(loss + "-" + lastStep);
      this.disk = new ForgetfulDisk(directory.resolve("files"));
      this.lastStep = lastStep;
      this.loss = loss;
    }

    boolean wasCutShort() throws IOException {
      disk.inject((operation, path) -> step(operation + " " + directory.relativize(path)));
      try {
        live();
      } catch (IOException | RuntimeException e) {
        assertThat(steps).as("a failure with the power on: %s", e).isGreaterThan(lastStep);
      }
      if (loss == Loss.SOME_OF_IT) {
        disk.cutPower(new Random(lastStep));
      } else {
        disk.cutPower();
      }
      checkAfterRestart();
      return steps > lastStep;
    }

    private void step(String what) throws IOException {
      if (steps == lastStep) {
        cutAt = "step " + steps + ", " + what;
      }
      if (steps++ >= lastStep) {
        throw new IOException("The power is off");
      }
    }

    private void live() throws IOException {
      try (Pipeline first = start()) {
        first.management.create(TenantId.DEFAULT, Pipeline.CONFIG);
        send(first, 1);
        sendWithReject(first, 2);
        send(first, 3);
        first.compactor().drainAll();
        // The process dies with a row in its active segment, so that recovery is cut short too.
        disk.kill();
      }
      try (Pipeline second = start()) {
        send(second, 4);
        second.writer.close();
        second.compactor().drainAll();
      }
    }

    private Pipeline start() throws IOException {
      Pipeline pipeline = new Pipeline(directory, disk);
      pipeline.database.beforeUpdate(() -> step("before a catalog update"));
      pipeline.database.afterUpdate(() -> step("after a catalog update"));
      return pipeline;
    }

    private void send(Pipeline pipeline, int n) throws IOException {
      pipeline.send(row(n));
      rows.add(n);
    }

    private void sendWithReject(Pipeline pipeline, int n) throws IOException {
      pipeline.send(row(n), reject(n));
      rows.add(n);
      rejects.add(reject(n));
    }

    private void checkAfterRestart() throws IOException {
      try (Pipeline pipeline = new Pipeline(directory, disk)) {
        if (rows.isEmpty()) {
          pipeline.tables.create(TenantId.DEFAULT, Pipeline.CONFIG);
        }
        List<Integer> atOnce = pipeline.visible();
        assertThat(atOnce).as(cutAt).containsAll(rows).doesNotHaveDuplicates();

        pipeline.send(row(98), row(99));
        atOnce.addAll(List.of(98, 99));
        assertThat(pipeline.compactor().drainAll()).as(cutAt).isTrue();
        assertThat(pipeline.committed()).as(cutAt).containsExactlyInAnyOrderElementsOf(atOnce);
        assertThat(pipeline.rejected()).as(cutAt).containsAll(rejects).doesNotHaveDuplicates();
        assertThat(pipeline.wal.sealedBacklog(Pipeline.LANE).sealed()).as(cutAt).isEmpty();
      }
      disk.kill();
    }
  }
}
