package org.siglake.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a process has used since it started. */
record Usage(double cpuSeconds, double peakBytes) {
  static final Usage UNKNOWN = new Usage(Double.NaN, Double.NaN);

  static Usage of(ProcessHandle process) {
    try {
      String peakKibibytes =
          Files.readString(Path.of("/proc/" + process.pid() + "/status"))
              .replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1");
      return new Usage(
          process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3,
          Long.parseLong(peakKibibytes) * 1024.0);
    } catch (IOException e) {
      throw new UncheckedIOException("The process " + process.pid() + " has ended", e);
    }
  }
}
