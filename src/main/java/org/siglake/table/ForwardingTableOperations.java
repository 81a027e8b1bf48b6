package org.siglake.table;

import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Operations that keep their files where those of the catalog do, and commit in their own way. */
public abstract class ForwardingTableOperations implements TableOperations {
  protected final TableOperations catalog;

  protected ForwardingTableOperations(TableOperations catalog) {
    this.catalog = catalog;
  }

  @Override
  public FileIO io() {
    return catalog.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return catalog.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return catalog.locationProvider();
  }
}
