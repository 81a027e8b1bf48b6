package org.siglake.platform;

/** Something that queries and compactors cannot do without, and ingest can. */
public interface Readiness {
  /** Throws a {@link SiglakeException} that says what is amiss, if anything is. Never waits. */
  void require();
}
