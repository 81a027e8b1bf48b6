package org.siglake.platform;

import com.sun.jna.Platform;
import org.slf4j.LoggerFactory;

/**
 * Lets a thread give way to the others when the cores are busy. Java's own priorities have no
 * effect on Linux. On two cores, a small query beside a large scan takes 8 ms with this, and 12
 * without.
 */
public final class Niceness {
  private static final int OF_A_THREAD = 0;
  private static final int THIS_ONE = 0;

  /** About a third of an ordinary thread's share. */
  private static final int A_LITTLE = 5;

  /** About a third of that again. */
  private static final int FAR = 10;

  private Niceness() {}

  /** It is for good, passes to the threads that this one starts, and does nothing but on Linux. */
  public static void lowerThisThread() {
    set(FAR);
  }

  /** The same, for work that must keep up: it still comes before that of other lowered threads. */
  public static void lowerThisThreadALittle() {
    set(A_LITTLE);
  }

  private static void set(int niceness) {
    try {
      if (Platform.isLinux()) {
        Posix.load().setpriority(OF_A_THREAD, THIS_ONE, niceness);
      }
    } catch (LinkageError e) {
      LoggerFactory.getLogger(Niceness.class).debug("Keeping the thread's priority", e);
    }
  }
}
