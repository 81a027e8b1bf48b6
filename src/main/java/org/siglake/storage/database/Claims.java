package org.siglake.storage.database;

import java.io.IOException;
import org.apache.commons.io.function.IORunnable;

/**
 * Lets replicas share work out, so that two do not do the same. It is only an economy: a claim can
 * expire under a holder that is still at work, so the work must be safe without it. Thread-safe.
 */
public interface Claims {
  /** For a process that expects no rival: grants every claim, and stores none. */
  Claims UNCONTESTED =
      (subject, work) -> {
        work.run();
        return true;
      };

  /**
   * Does the work under a claim, unless somebody holds that claim.
   *
   * @param subject the kind of work and its table, as in {@code drain acme/logs}
   * @return whether the work was done
   */
  boolean ifFree(String subject, IORunnable work) throws IOException;
}
