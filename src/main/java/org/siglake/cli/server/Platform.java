package org.siglake.cli.server;

import java.util.Set;
import org.siglake.errors.ErrorCode;

/** The systems that DuckDB has a library for. The client commands need none. */
public final class Platform {
  private static final Set<String> SUPPORTED =
      Set.of("Linux amd64", "Linux aarch64", "Mac OS X aarch64");

  private Platform() {}

  /** Refuses a system on which a server would start, and then fail each query. */
  public static void require() {
    require(
        System.getProperty("os.name") + " " + System.getProperty("os.arch"),
        NativeLibraries.mappedFiles().contains("/ld-musl-"));
  }

  static void require(String system, boolean musl) {
    if (musl || !SUPPORTED.contains(system)) {
      throw ErrorCode.NOT_IMPLEMENTED.error(
          "A server cannot run on %s%s. It needs Linux with glibc, on x86-64 or ARM64, or a Mac with Apple silicon and a JDK for that.",
          system, musl ? " with musl, as in Alpine" : "");
    }
  }
}
