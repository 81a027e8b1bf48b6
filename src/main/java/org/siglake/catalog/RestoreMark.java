package org.siglake.catalog;

import java.io.IOException;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.springframework.stereotype.Component;

/** Lies in a warehouse while it is restored, as half a restore would pass for an empty store. */
@Component
public record RestoreMark(Warehouse warehouse) {
  private static final WarehouseKey FILE = RecordStore.ROOT.child("unfinished-restore");

  public void set() throws IOException {
    warehouse.store().replace(FILE, out -> {});
  }

  public void clear() throws IOException {
    warehouse.store().delete(FILE);
  }

  public void requireNone() throws IOException {
    if (warehouse.store().files(FILE.parent()).stream().anyMatch(file -> file.key().equals(FILE))) {
      throw SiglakeException.invalid(
          "A restore into %s has not finished. If it has failed, empty the warehouse, the WAL and the catalog, and restore again.",
          warehouse.location(WarehouseKey.ROOT));
    }
  }
}
