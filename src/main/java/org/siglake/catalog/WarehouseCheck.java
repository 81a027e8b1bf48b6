package org.siglake.catalog;

import java.io.IOException;
import java.util.Collection;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.Tables;
import org.springframework.beans.factory.InitializingBean;

/**
 * Stops a server from starting on a warehouse that has none of its catalog's tables. It would write
 * new tables there, and the rows would then lie in two places. A warehouse that was moved passes.
 */
@RoleComponent({Roles.QUERY, Roles.COMPACTOR})
record WarehouseCheck(Tables tables, Warehouse warehouse, RestoreMark restore)
    implements InitializingBean {
  @Override
  public void afterPropertiesSet() throws IOException {
    restore.requireNone();
    Collection<String> locations = tables.versions().values();
    for (String location : locations) {
      if (!warehouse.list(Warehouse.fileKey(location).parent()).isEmpty()) {
        return;
      }
    }
    if (!locations.isEmpty()) {
      throw SiglakeException.invalid(
          "The warehouse %s has none of the catalog's %d table(s), such as %s. Set --warehouse to"
              + " where they are, or restore them. If Compose kept them in SeaweedFS, add"
              + " COMPOSE_FILE=docker-compose.yml:compose/seaweedfs.yml to .env.",
          warehouse.location(WarehouseKey.ROOT),
          locations.size(),
          locations.iterator().next().replaceFirst("/metadata/[^/]*$", ""));
    }
  }
}
