package org.siglake.platform;

import com.sun.jna.Platform;
import org.slf4j.LoggerFactory;

/**
 * Lets a thread give way to the others when the cores are busy. Java's own priorities have no
 * effect on Linux.
 */
public final class Niceness {
  private static final int OF_A_THREAD = 0;
  private static final int THIS_ONE = 0;

  /** About a third of an ordinary thread's share. */
  private static final int NICE = 5;

  private Niceness() {}

  /** For good. It does nothing on other systems, where it would apply to the whole process. */
  public static void lowerThisThread() {
    try {
      if (Platform.isLinux()) {
        Posix.load().setpriority(OF_A_THREAD, THIS_ONE, NICE);
      }
    } catch (LinkageError e) {
      LoggerFactory.getLogger(Niceness.class).debug("Keeping the thread's priority", e);
    }
  }
}
