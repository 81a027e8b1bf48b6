package org.siglake.table;

import java.util.List;
import org.siglake.mapping.IndexId;
import org.siglake.storage.database.Statements;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/** The fences that deleted indexes have left in the catalog. Thread-safe. */
@Component
public record DroppedTableFences(Statements database) {
  private static final String SELECT = "SELECT tenant, index_id, fence FROM siglake_fences_v1";
  private static final String DELETE =
      "DELETE FROM siglake_fences_v1 WHERE tenant = ? AND index_id = ? AND fence = ?";

  /** The rows of a lane that belong to deleted tables of its name. */
  public record Fence(Lane lane, Frontier frontier) {}

  public List<Fence> all() {
    return database.select(
        SELECT,
        row ->
            new Fence(
                new Lane(new TenantId(row.getString(1)), new IndexId(row.getString(2))),
                Frontier.parse(row.getString(3))));
  }

  /** Removes a fence that has no row left behind it, unless it has moved. */
  public void remove(Fence fence) {
    database.update(DELETE, fence.lane().tenant(), fence.lane().index(), fence.frontier());
  }
}
