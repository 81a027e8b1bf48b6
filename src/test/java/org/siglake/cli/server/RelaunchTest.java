package org.siglake.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.platform.MemoryBudget;
import org.springframework.util.unit.DataSize;

class RelaunchTest {
  private static List<String> flags(int cores, long heapMegabytes, String... given) {
    MemoryBudget memory = new MemoryBudget(DataSize.ofGigabytes(4));
    return Relaunch.flags(
        Relaunch.tuning(memory, List.of(given), heapMegabytes << 20, cores), List.of(given));
  }

  @Test
  void givenHeapSizeStaysAndTheRestIsTunedForIt() {
    assertThat(flags(8, 240, "-Xmx240m"))
        .contains(
            "-Xms128m",
            "-XX:MaxNewSize=80m",
            "-XX:G1HeapRegionSize=1m",
            "-Darrow.enable_unsafe_memory_access=true")
        .filteredOn(flag -> flag.startsWith("-Xmx"))
        .containsExactly("-Xmx240m");
  }

  @Test
  void nextJvmIsMarkedWhateverThisOneWasTold() {
    assertThat(flags(8, 1000, "-Dsiglake.tuned=false")).last().isEqualTo("-Dsiglake.tuned=true");
  }

  @ParameterizedTest
  @CsvSource({
    "100, -Xmx100m",
    "512, -Xmx512m -Xms512m -Xmn400m",
    "512, -Xmx512m -XX:MinHeapSize=400m",
    "512, -Xmx512m -XX:NewSize=400m -XX:+UseParallelGC",
    "512, -Xmx512m -XX:MaxHeapFreeRatio=20 -XX:MinHeapFreeRatio=10",
    "512, -Xmx512m -XX:MinHeapFreeRatio=60"
  })
  void jvmTakesTheTuningBesideTheUsersFlags(long heapMegabytes, String given) throws Exception {
    requireQuietStart(flags(2, heapMegabytes, given.split(" ")));
    requireQuietStart(flags(8, heapMegabytes, given.split(" ")));
  }

  @Test
  void fewCoresGetTheSerialCollectorUnlessTheUserHasChosen() {
    assertThat(flags(2, 1000)).contains("-XX:+UseSerialGC");
    assertThat(flags(2, 1000, "-XX:+UseG1GC")).doesNotContain("-XX:+UseSerialGC");
    assertThat(flags(4, 1000)).doesNotContain("-XX:+UseSerialGC");
  }

  private static void requireQuietStart(List<String> flags) throws Exception {
    List<String> command = new ArrayList<>(flags);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-version");

    Process java = new ProcessBuilder(command).redirectErrorStream(true).start();

    assertThat(java.getInputStream()).asString(UTF_8).doesNotContainIgnoringCase("warning");
    assertThat(java.waitFor()).isZero();
  }
}
