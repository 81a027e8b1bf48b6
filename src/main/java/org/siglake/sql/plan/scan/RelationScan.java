package org.siglake.sql.plan.scan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one reference to a name in FROM has to read, from each of its tables. */
public record RelationScan(
    Relation relation,
    List<ScanPlan> tables,
    List<AttributeReading> readings,
    @Nullable MetadataCounts summary) {

  public RelationScan(Relation relation, List<ScanPlan> tables) {
    this(relation, tables, List.of(), null);
  }

  /** Whether the rows may come from more than one source. */
  public boolean isUnion() {
    return tables.stream().mapToLong(ScanPlan::sources).sum() > 1;
  }

  public boolean readsNothing() {
    return tables.stream().allMatch(table -> table.sources() == 0);
  }
}
