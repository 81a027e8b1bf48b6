package org.siglake.sql.plan;

import java.util.List;

/** What one mention of a name in FROM has to read, from each of its tables. */
public record RelationScan(Relation relation, List<ScanPlan> tables) {
  /**
   * Whether the rows come from more than one source. Each table has two: its files and its buffer.
   */
  public boolean isUnion() {
    return tables.stream().filter(table -> !table.files().isEmpty()).count()
            + tables.stream().filter(table -> table.buffer().maxRowCount() > 0).count()
        > 1;
  }
}
