package org.siglake.cli.server;

import java.util.List;

/**
 * A command that changes the whole process. That is done only where the process is its own, and not
 * where the command is called from other code.
 */
public interface ProcessOwner {
  /** May replace the JVM by one that is given the same arguments. */
  default void prepareProcess(List<String> arguments) {}

  default void prepareExit() {}
}
