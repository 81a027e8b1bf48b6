package org.siglake.fuzz;

import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls, when {@code .ci/fuzz} starts it. */
public final class Campaign {
  private static Target target;

  private Campaign() {}

  public static void fuzzerInitialize() throws IOException {
    target =
        Target.open(
            System.getProperty("fuzz.target"), Path.of(System.getProperty("fuzz.directory")));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.checkWithinMemory(input);
  }

  public static void fuzzerTearDown() {
    target.close();
  }
}
