package org.siglake.cli;

import com.google.common.primitives.Longs;
import com.sun.jna.LastErrorException;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Posix;
import org.slf4j.LoggerFactory;

/**
 * Replaces a JVM that was started without a heap size by one that fits the memory budget.
 *
 * <p>A heap cannot be capped once the JVM runs, and by default it may take a quarter of the
 * machine. {@code execv} keeps the process id and the standard streams, so signals and supervisors
 * see one process.
 */
final class Relaunch {
  private static final Pattern HEAP_FLAG =
      Pattern.compile("-Xm[xs].*|-XX:(MaxHeapSize|MaxRAM|MaxRAMPercentage)=.*");

  /** The JVM has read these into its arguments already. */
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final long LARGEST_YOUNG_BYTES = 192L * 1024 * 1024;

  private static final long SMALL_HEAP_BYTES = 300L * 1024 * 1024;

  private Relaunch() {}

  /** Returns only if this JVM is the one to go on in. */
  static void within(MemoryBudget memory, List<String> arguments) {
    List<String> givenFlags = ManagementFactory.getRuntimeMXBean().getInputArguments();
    String classPath = System.getProperty("java.class.path", "");
    boolean fromJar = classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator);
    if (!fromJar || givenFlags.stream().anyMatch(HEAP_FLAG.asMatchPredicate())) {
      return;
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags(memory));
    command.addAll(givenFlags);
    command.addAll(List.of("-jar", classPath));
    command.addAll(arguments);
    try {
      Posix posix = Posix.load();
      OPTION_VARIABLES.forEach(posix::unsetenv);
      // By default glibc keeps freed memory in as many as eight pools for each core.
      posix.setenv("MALLOC_ARENA_MAX", "2", 0);
      posix.execv(command.get(0), command.toArray(String[]::new));
    } catch (LastErrorException | LinkageError e) {
      LoggerFactory.getLogger(Relaunch.class)
          .warn(
              "The heap is outside --memory-limit: start java with -Xmx{}m. ({})",
              memory.heapBytes() >> 20,
              e.toString());
    }
  }

  private static List<String> flags(MemoryBudget memory) {
    List<String> flags = new ArrayList<>();
    flags.add("-Xmx" + (memory.heapBytes() >> 20) + "m");
    // A small start and a small young generation: the heap grows with live data, not with garbage.
    // A start with no room for that generation would have the collector run all through a load.
    flags.add("-Xms" + Longs.constrainToRange((memory.heapBytes() >> 20) / 5, 128, 352) + "m");
    flags.add(
        "-XX:MaxNewSize=" + (Math.min(LARGEST_YOUNG_BYTES, memory.heapBytes() / 3) >> 20) + "m");
    // By default G1 grows the heap to spare itself work, and keeps up to 70% of it empty.
    flags.addAll(
        List.of("-XX:GCTimeRatio=4", "-XX:MinHeapFreeRatio=30", "-XX:MaxHeapFreeRatio=50"));
    // And when it grows, it takes a fifth of what is left, which can double the heap in one step.
    flags.addAll(List.of("-XX:+UnlockExperimentalVMOptions", "-XX:G1ExpandByPercentOfAvailable=4"));
    // G1 treats an array of half a region as a special case, and WAL frames are about 1 MiB.
    // But a small heap with few regions soon has no run of them left for the largest document.
    flags.add("-XX:G1HeapRegionSize=" + (memory.heapBytes() < SMALL_HEAP_BYTES ? "1m" : "4m"));
    // Arrow would check the bounds and the reference count for every value, at a tenth of the
    // drain's time.
    flags.add("-Darrow.enable_unsafe_memory_access=true");
    // The path of a query runs once for each, and would stay interpreted for hundreds of them.
    flags.addAll(
        List.of(
            "-XX:Tier3InvocationThreshold=32",
            "-XX:Tier3MinInvocationThreshold=16",
            "-XX:Tier0InvokeNotifyFreqLog=4"));
    // The optimizing compiler would spend seconds on start-up code and on what runs once a request,
    // while the loops over rows wait behind them.
    flags.addAll(
        List.of(
            "-XX:Tier4InvocationThreshold=40000",
            "-XX:Tier4MinInvocationThreshold=5000",
            "-XX:Tier4CompileThreshold=120000",
            "-XX:Tier4BackEdgeThreshold=300000"));
    if (Runtime.version().feature() >= 23) {
      // Arrow and protobuf use Unsafe, of which these versions would warn at every start.
      flags.add("--sun-misc-unsafe-memory-access=allow");
    }
    return flags;
  }
}
