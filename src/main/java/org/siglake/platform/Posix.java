package org.siglake.platform;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;

/** The calls of the C library that Java has no counterpart for. */
public interface Posix extends Library {
  /** Throws a {@link LinkageError} where the library cannot be reached. */
  static Posix load() {
    return Native.load(Platform.C_LIBRARY_NAME, Posix.class);
  }

  int setenv(String name, String value, int overwrite);

  int unsetenv(String name);

  int execv(String program, String[] arguments) throws LastErrorException;

  int setpriority(int which, int who, int niceness);
}
