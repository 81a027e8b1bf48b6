package org.siglake.cli.server;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.sun.jna.LastErrorException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Posix;
import org.slf4j.LoggerFactory;

/**
 * Replaces the JVM by one that is tuned for long work, and whose heap fits the memory budget unless
 * the user has sized it.
 *
 * <p>A heap cannot be capped once the JVM runs, and by default it may take a quarter of the
 * machine. {@code execv} keeps the process id and the standard streams, so signals and supervisors
 * see one process.
 */
public final class Relaunch {
  /** Marks the JVM that is to stay. A user may set it too. */
  private static final String TUNED = "siglake.tuned";

  private static final String HEAP_FLAG = "-Xm[xs].*|-XX:(MaxHeapSize|MaxRAM|MaxRAMPercentage)=.*";
  private static final String START_FLAG =
      "-Xm[sn].*|-XX:((Initial|Min)HeapSize|InitialRAMPercentage|NewSize)=.*";

  /** The JVM has read these into its arguments already. */
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** Busy only during the start, a fifth of whose processor time would go to compiling it. */
  private static final List<String> START_UP_CODE =
      List.of(
          "org.springframework.asm.",
          "org.springframework.beans.",
          "org.springframework.boot.",
          "org.springframework.context.",
          "org.springframework.core.",
          "org.springframework.util.",
          "java.lang.invoke.",
          "java.lang.reflect.",
          "java.net.URL",
          "java.util.jar.",
          "java.util.zip.Zip",
          "jdk.internal.jimage.",
          "jdk.internal.loader.",
          "jdk.internal.org.",
          "sun.reflect.",
          "picocli.");

  private static final long LARGEST_YOUNG_BYTES = 128L * 1024 * 1024;

  private static final long SMALL_HEAP_BYTES = 300L * 1024 * 1024;

  private static final int FEW_CORES = 2;

  private Relaunch() {}

  /** Returns only if this JVM is the one to go on in. */
  public static void within(MemoryBudget memory, List<String> arguments) {
    String classPath = System.getProperty("java.class.path", "");
    boolean fromJar = classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator);
    if (!fromJar || Boolean.getBoolean(TUNED)) {
      return;
    }
    int cores = Runtime.getRuntime().availableProcessors();
    List<String> given = RememberedFlags.given();
    List<String> tuning = tuning(memory, given, Runtime.getRuntime().maxMemory(), cores);
    if (RememberedFlags.are(tuning)) {
      return;
    }
    // By default glibc keeps freed memory in as many as eight pools for each core.
    String arenas = cores <= FEW_CORES ? "1" : "2";
    RememberedFlags.keep(arenas, tuning);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags(tuning, given));
    command.addAll(List.of("-jar", classPath));
    command.addAll(arguments);
    try {
      Posix posix = Posix.load();
      OPTION_VARIABLES.forEach(posix::unsetenv);
      posix.setenv("MALLOC_ARENA_MAX", arenas, 0);
      posix.execv(command.get(0), command.toArray(String[]::new));
    } catch (LastErrorException | LinkageError e) {
      LoggerFactory.getLogger(Relaunch.class)
          .warn(
              "Cannot tune the JVM. For --memory-limit to hold, start java with -Xmx{}m. ({})",
              memory.heapBytes() >> 20,
              e.toString());
    }
  }

  /** Of two flags for one thing the later counts. The mark is last, so none can cause a loop. */
  static List<String> flags(List<String> tuning, List<String> given) {
    return Stream.of(tuning, given, List.of("-D" + TUNED + "=true")).flatMap(List::stream).toList();
  }

  /** What to add to the flags of a JVM that was given these and has a heap of that size. */
  static List<String> tuning(
      MemoryBudget memory, List<String> given, long givenHeapBytes, int cores) {
    List<String> flags = new ArrayList<>();
    boolean sized = has(given, HEAP_FLAG);
    long heapBytes = sized ? givenHeapBytes : memory.heapBytes();
    long heap = heapBytes >> 20;
    if (!sized) {
      flags.add("-Xmx" + heap + "m");
    }
    // A small start and a small young generation: the heap grows with live data, not with garbage.
    // A start with no room for that generation would have the collector run all through a load.
    if (!sized || !has(given, START_FLAG)) {
      flags.add("-Xms" + Math.min(heap, Longs.constrainToRange(heap / 4, 128, 400)) + "m");
    }
    if (!has(given, "-XX:New(Size|Ratio)=.*")) {
      flags.add("-XX:MaxNewSize=" + (Math.min(LARGEST_YOUNG_BYTES, heapBytes / 3) >> 20) + "m");
    }
    flags.addAll(collectorFlags(given, heapBytes, cores));
    // Arrow would check the bounds and the reference count for every value, at a tenth of the
    // drain's time.
    flags.add("-Darrow.enable_unsafe_memory_access=true");
    flags.addAll(compilerFlags());
    if (Runtime.version().feature() >= 23) {
      // Arrow and protobuf use Unsafe, of which these versions would warn at every start.
      flags.add("--sun-misc-unsafe-memory-access=allow");
    }
    return flags;
  }

  private static List<String> compilerFlags() {
    // The path of a query runs once for each, and would stay interpreted for hundreds of them. With
    // these thresholds and the next, the benchmark's queries take 11% less CPU; ingest gains
    // nothing.
    List<String> flags =
        Lists.newArrayList(
            "-XX:Tier3InvocationThreshold=32",
            "-XX:Tier3MinInvocationThreshold=16",
            "-XX:Tier0InvokeNotifyFreqLog=4");
    // The optimizing compiler would spend seconds on what runs once a request, while the loops over
    // rows wait behind it.
    flags.addAll(
        List.of(
            "-XX:Tier4InvocationThreshold=40000",
            "-XX:Tier4MinInvocationThreshold=5000",
            "-XX:Tier4CompileThreshold=120000",
            "-XX:Tier4BackEdgeThreshold=300000"));
    flags.add("-XX:CompileCommand=quiet");
    for (String classes : START_UP_CODE) {
      flags.add("-XX:CompileCommand=CompileThresholdScaling," + classes + "*::*,10.0");
    }
    return flags;
  }

  private static List<String> collectorFlags(List<String> given, long heapBytes, int cores) {
    List<String> flags = new ArrayList<>();
    // With no core to spare, what G1 does beside the program costs more than the pauses it saves.
    boolean serial = cores <= FEW_CORES && !has(given, "-XX:[+-]Use\\w+GC");
    // By default a collector keeps up to 70% of the heap empty.
    if (!has(given, "-XX:M(in|ax)HeapFreeRatio=.*")) {
      flags.add("-XX:MinHeapFreeRatio=" + (serial ? 30 : 15));
      flags.add("-XX:MaxHeapFreeRatio=" + (serial ? 45 : 35));
    }
    if (serial) {
      // Else it would collect the whole heap several times as classes are loaded.
      flags.addAll(List.of("-XX:+UseSerialGC", "-XX:MetaspaceSize=256m"));
      // By default it leaves garbage in a twentieth of the heap, to move less.
      flags.add("-XX:MarkSweepDeadRatio=1");
      return flags;
    }
    // G1 grows the heap to spare itself work, by a fifth of what is left, which can double it at
    // once.
    flags.add("-XX:GCTimeRatio=1");
    flags.addAll(List.of("-XX:+UnlockExperimentalVMOptions", "-XX:G1ExpandByPercentOfAvailable=4"));
    // It treats an array of half a region as a special case, and WAL frames are about 1 MiB.
    // But a small heap with few regions soon has no run of them left for the largest document.
    flags.add("-XX:G1HeapRegionSize=" + (heapBytes < SMALL_HEAP_BYTES ? "1m" : "4m"));
    return flags;
  }

  private static boolean has(List<String> flags, String pattern) {
    return flags.stream().anyMatch(flag -> flag.matches(pattern));
  }
}
