package org.siglake.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** One parser, and what must hold of it for any bytes at all. Not thread-safe. */
abstract class Target implements AutoCloseable {
  /** Far more than an input of a few KiB needs, and far less than a length in it can ask for. */
  private static final long MAX_ALLOCATION = 64 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** The name is also that of the directory of its seeds. It keeps its own files in the other. */
  static Target open(String name, Path directory) throws IOException {
    return switch (name) {
      case "bulk" -> new BulkTarget(directory);
      case "otlp" -> new OtlpTarget(directory);
      case "wal" -> new WalTarget(directory);
      case "accelerators" -> new AcceleratorTarget();
      case "logql" -> new LogQlTarget();
      case "times" -> new TimesTarget();
      case "search" -> new SearchTarget(directory);
      default -> throw new IllegalArgumentException("There is no fuzz target " + name);
    };
  }

  /** Throws if the input shows a fault. */
  abstract void check(byte[] input) throws IOException;

  @Override
  public void close() {}

  long maxAllocation(byte[] input) {
    return MAX_ALLOCATION;
  }

  final void checkWithinMemory(byte[] input) throws IOException {
    // The first time may have loaded classes.
    long limit = maxAllocation(input);
    if (allocationOf(input) > limit) {
      assertThat(allocationOf(input)).as("bytes allocated").isLessThan(limit);
    }
  }

  private long allocationOf(byte[] input) throws IOException {
    long before = allocatedByAllThreads();
    check(input);
    return allocatedByAllThreads() - before;
  }

  private static long allocatedByAllThreads() {
    return LongStream.of(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds())).sum();
  }
}
