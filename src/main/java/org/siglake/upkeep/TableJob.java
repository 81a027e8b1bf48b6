package org.siglake.upkeep;

import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.siglake.table.TableState;

/** Work on one table at a time. It must be safe beside the same job of another process. */
public interface TableJob {
  Instant NEVER = Instant.MAX;

  /** When a job wants to see a table again. */
  record Next(Instant ifChanged, Instant anyway) {
    public static final Next AT_ONCE = onChangeOrAt(Instant.MIN);
    public static final Next ON_CHANGE = onChangeOrAt(NEVER);

    /** Or at the earliest of some times. */
    public static Next onChangeOrAt(Instant... times) {
      return new Next(Instant.MIN, Collections.min(List.of(times)));
    }
  }

  Next visit(TableState table) throws IOException;
}
