package org.siglake.shippers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The lines that real shippers are given to deliver. */
final class LogFile {
  private LogFile() {}

  /** Loghub's OpenSSH sample if {@code SIGLAKE_SAMPLES} is a directory, or else made-up lines. */
  static List<String> lines() throws IOException {
    String samples = System.getenv("SIGLAKE_SAMPLES");
    if (samples != null && !samples.isEmpty() && Files.isDirectory(Path.of(samples))) {
      return Files.readAllLines(Path.of(samples, "loghub", "OpenSSH_2k.log"));
    }
    return IntStream.range(0, 2000)
        .mapToObj(n -> "order " + n + ": \"paid\"\tin € at C:\\tills\\" + n % 7 + " 支付 🧾")
        .toList();
  }
}
