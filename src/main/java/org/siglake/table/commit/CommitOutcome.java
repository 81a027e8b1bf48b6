package org.siglake.table.commit;

import java.io.IOException;

/** How a commit ended. */
public sealed interface CommitOutcome {
  /** Writes files, and commits them. */
  interface Attempt<E extends Exception> {
    CommitOutcome run() throws E;
  }

  /**
   * Makes an attempt, and has its files deleted only if no table can ever have them: when it has
   * lost the race, or has thrown, which it does only before the catalog is asked.
   */
  static <E extends Exception> CommitOutcome of(Attempt<E> attempt, Runnable deleteFiles) throws E {
    CommitOutcome outcome = null;
    try {
      outcome = attempt.run();
      return outcome;
    } finally {
      if (outcome == null || outcome instanceof LostRace) {
        deleteFiles.run();
      }
    }
  }

  /** Throws if nobody can tell. */
  default boolean hasApplied() throws IOException {
    if (this instanceof Unknown unknown) {
      throw new IOException("The catalog did not confirm the commit", unknown.cause());
    }
    return this instanceof Committed;
  }

  record Committed() implements CommitOutcome {}

  /** Someone else changed the table first. The commit did not apply and never will. */
  record LostRace(String reason) implements CommitOutcome {}

  /** It may have applied, or may yet. Delete nothing: the table's watermarks will tell. */
  record Unknown(Exception cause) implements CommitOutcome {}
}
