package org.siglake.retention;

import java.io.IOException;
import java.util.regex.Pattern;

/** What can go wrong at one step of some work, and the kinds of step at which it can. */
enum Fault {
  /** Half of the bytes are written. */
  SHORT_WRITE("write"),
  /** The unsynced bytes are dropped, and a second sync would claim success without them. */
  FAILED_SYNC("sync|syncDirectory"),
  FAILED_MOVE_OR_DELETION("move|delete"),
  /** From this step on, nothing that needs room succeeds. */
  FULL_DISK("write|createDirectory|commit"),
  COMMIT_FAILS("commit"),
  COMMIT_APPLIES_AND_REPORTS_FAILURE("committed"),
  /** Only the steps that make something durable change what is left. */
  POWER_CUT_LOSES_ALL_UNSYNCED("sync|syncDirectory|commit|committed"),
  POWER_CUT_LOSES_AND_TEARS_SOME(".*"),
  /** The step is taken and reaches the disk, and nothing else that is unsynced does. */
  POWER_CUT_KEEPS_ONLY_THE_STEP("move|delete"),
  /** The tables' last commits lie in the future, and the process's clock falls back at the step. */
  CLOCK_STEPS_BACK("sync|commit");

  private final Pattern steps;

  Fault(String steps) {
    this.steps = Pattern.compile(steps);
  }

  boolean canStrike(String operation) {
    return steps.matcher(operation).matches();
  }

  boolean cutsPower() {
    return name().startsWith("POWER_CUT");
  }

  /** Whether a later step fails too, once this has struck. */
  boolean lingersAt(String operation) {
    return cutsPower() || (this == FULL_DISK && canStrike(operation));
  }

  IOException failure() {
    return new IOException(this == FULL_DISK ? "No space left on device" : name());
  }
}
