package org.siglake.cli.server;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The file in which {@code bin/siglake} finds how the last JVM of a command was tuned: a line for
 * glibc's variable, and one for each flag. If the same still fits, one JVM starts instead of two.
 */
final class RememberedFlags {
  private static final @Nullable String FILE = System.getProperty("siglake.flags-file");

  /** How many of this JVM's first flags the script took from the file. */
  private static final int COUNT = Integer.getInteger("siglake.flags-read", 0);

  private RememberedFlags() {}

  /** This JVM's flags, without those from the file. */
  static List<String> given() {
    return all().subList(COUNT, all().size());
  }

  /** Whether this JVM has these flags already. */
  static boolean are(List<String> tuning) {
    return all().subList(0, COUNT).equals(tuning);
  }

  static void keep(String arenas, List<String> tuning) {
    if (FILE == null) {
      return;
    }
    try {
      Path file = Path.of(FILE);
      Path part = Files.createTempFile(file.getParent(), "flags", ".part");
      Files.write(part, Iterables.concat(List.of(arenas), tuning), StandardOpenOption.SYNC);
      Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LoggerFactory.getLogger(RememberedFlags.class).debug("The next start relaunches too", e);
    }
  }

  private static List<String> all() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments();
  }
}
