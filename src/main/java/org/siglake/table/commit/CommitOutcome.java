package org.siglake.table.commit;

import java.io.IOException;

/** How a commit ended. */
public sealed interface CommitOutcome {
  record Committed() implements CommitOutcome {}

  /** Someone else changed the table first. The commit did not apply and never will. */
  record LostRace(String reason) implements CommitOutcome {}

  /** It may have applied, or may yet. Delete nothing: the table's watermarks will tell. */
  record Unknown(Exception cause) implements CommitOutcome {
    public IOException failure() {
      return new IOException("The catalog did not confirm the commit", cause);
    }
  }
}
