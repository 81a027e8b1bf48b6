package org.siglake.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class NicenessTest {
  private static final Path SCHEDULING = Path.of("/proc/thread-self/sched");

  @BeforeAll
  static void needsLinux() throws Exception {
    assumeTrue(Files.exists(SCHEDULING), "Linux shows how a thread is scheduled");
  }

  @Test
  void loweringOneThreadLeavesTheOthersAlone() throws Exception {
    Map<String, String> lowered = after(Niceness::lowerThisThread);
    Map<String, String> other = after(() -> {});

    assertThat(Integer.parseInt(lowered.get("prio")))
        .isEqualTo(Math.max(130, Integer.parseInt(other.get("prio"))));
  }

  @Test
  void threadThatIsLoweredALittleStaysAboveThoseThatAreLowered() throws Exception {
    int usual = Integer.parseInt(after(() -> {}).get("prio"));

    assertThat(Integer.parseInt(after(Niceness::lowerThisThreadALittle).get("prio")))
        .isEqualTo(Math.max(125, usual));
  }

  /** What the kernel says of a new thread that has made a change. */
  private static Map<String, String> after(Runnable change) throws Exception {
    FutureTask<Map<String, String>> task =
        new FutureTask<>(
            () -> {
              change.run();
              Map<String, String> values = new HashMap<>();
              for (String line : Files.readAllLines(SCHEDULING)) {
                String[] parts = line.split("\\s*:\\s*");
                values.put(parts[0], parts[parts.length - 1]);
              }
              return values;
            });
    new Thread(task).start();
    return task.get();
  }
}
