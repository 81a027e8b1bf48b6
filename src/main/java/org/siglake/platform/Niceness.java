package org.siglake.platform;

import com.sun.jna.Platform;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Lets a thread give way to the others when the cores are busy. Java's own priorities have no
 * effect on Linux. Each change is for good, passes to the threads that this one starts, and does
 * nothing on other systems.
 */
public final class Niceness {
  private static final int OF_A_THREAD = 0;
  private static final int THIS_ONE = 0;

  /** About a third of an ordinary thread's share. */
  private static final int NICE = 5;

  /** Several times the kernel's own. */
  private static final Duration LONG_SLICE = Duration.ofMillis(20);

  /** Its number as a system call, since only the newest C libraries have a function for it. */
  private static final Map<String, Long> SCHED_SETATTR = Map.of("x86-64", 314L, "aarch64", 274L);

  private static final int SCHED_ATTR_BYTES = 48;
  private static final long KEEP_POLICY = 0x08;

  private Niceness() {}

  /** Gives this thread a smaller share, and has it {@link #letWakersFirst}. */
  public static void lowerThisThread() {
    onLinux(posix -> posix.setpriority(OF_A_THREAD, THIS_ONE, NICE));
    letWakersFirst();
  }

  /**
   * Keeps this thread's share, but has a thread that wakes up take its core at once. From 6.12 on,
   * Linux lets one with a shorter time slice do so. Otherwise a small query waits for the next tick
   * each time that it passes from one thread to another.
   */
  public static void letWakersFirst() {
    Long call = SCHED_SETATTR.get(Platform.ARCH);
    if (call != null) {
      onLinux(posix -> posix.syscall(call, (long) THIS_ONE, longSlice(posix), 0L));
    }
  }

  /** A {@code struct sched_attr}: size, policy, flags, niceness, priority and slice. */
  private static byte[] longSlice(Posix posix) {
    return ByteBuffer.allocate(SCHED_ATTR_BYTES)
        .order(ByteOrder.nativeOrder())
        .putInt(SCHED_ATTR_BYTES)
        .putInt(0)
        .putLong(KEEP_POLICY)
        .putInt(posix.getpriority(OF_A_THREAD, THIS_ONE))
        .putInt(0)
        .putLong(LONG_SLICE.toNanos())
        .array();
  }

  private static void onLinux(Consumer<Posix> change) {
    try {
      if (Platform.isLinux()) {
        change.accept(Posix.load());
      }
    } catch (LinkageError e) {
      LoggerFactory.getLogger(Niceness.class).debug("Keeping the thread's priority", e);
    }
  }
}
