package org.siglake.table;

import org.apache.iceberg.TableMetadataParser;

/** A table's metadata as Iceberg's specification writes it, for other engines. */
public final class MetadataJson {
  private MetadataJson() {}

  public static String write(TableState table) {
    return TableMetadataParser.toJson(table.metadata());
  }
}
