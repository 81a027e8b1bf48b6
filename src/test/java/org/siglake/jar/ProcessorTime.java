package org.siglake.jar;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Processor time as Linux reports it in {@code stat}, in steps of 10 ms. */
final class ProcessorTime {
  private static final Duration TICK = Duration.ofMillis(10);

  /** Counted from after the name: user and system time, and then those of children that ended. */
  private static final int FIRST_FIELD = 11;

  private ProcessorTime() {}

  static List<Path> threadsNamed(Process process, String name) throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      return threads.filter(thread -> stat(thread).contains("(" + name + ")")).toList();
    }
  }

  static Duration of(List<Path> threads) {
    return threads.stream().map(thread -> sum(thread, 2)).reduce(Duration.ZERO, Duration::plus);
  }

  /** Of this process, and of those that it has started and seen end. */
  static Duration ofThisRun() {
    return sum(Path.of("/proc/self"), 4);
  }

  private static Duration sum(Path task, int fields) {
    String stat = stat(task);
    String[] values = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ");
    return TICK.multipliedBy(
        Stream.of(values).skip(FIRST_FIELD).limit(fields).mapToLong(Long::parseLong).sum());
  }

  /** Empty once the thread has ended. */
  private static String stat(Path task) {
    try {
      return Files.readString(task.resolve("stat"));
    } catch (IOException ended) {
      return "";
    }
  }
}
