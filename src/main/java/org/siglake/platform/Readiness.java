package org.siglake.platform;

import org.siglake.errors.SiglakeException;

/** Something that a role cannot do without. */
public interface Readiness {
  /** Throws a {@link SiglakeException} that says what is amiss, if anything is. Never waits. */
  void require();

  /** Whether ingest needs it, or else queries and compactors do. */
  default boolean isForIngest() {
    return false;
  }
}
