package org.siglake.cli.client;

import java.util.concurrent.Callable;
import org.siglake.cli.server.ProcessOwner;

/** A command that calls a server over HTTP. */
interface ClientCommand extends Callable<Integer>, ProcessOwner {
  /** The exit would wait 300 ms for the HTTP client's thread, which Java 17 has no call to end. */
  @Override
  default void prepareExit() {
    Thread.currentThread().getThreadGroup().interrupt();
    Thread.interrupted();
  }
}
