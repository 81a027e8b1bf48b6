package org.siglake.table.repair;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadataParser;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;

/** The files that each hold one version of a table's metadata. */
public final class MetadataFiles {
  private static final Pattern NAME = Pattern.compile("([0-9]{1,18})-.*\\.metadata\\.json");

  private MetadataFiles() {}

  /** A table's metadata as Iceberg's specification writes it, for other engines. */
  public static String json(TableState table) {
    return TableMetadataParser.toJson(table.metadata());
  }

  /** The number in a file's name, which each commit raises by one. Any other file has 0. */
  public static long version(WarehouseKey file) {
    Matcher name = NAME.matcher(file.name());
    return name.matches() ? Long.parseLong(name.group(1)) : 0;
  }

  /** Whether a table was created with this file. */
  public static boolean isFirst(WarehouseKey file) {
    return NAME.matcher(file.name()).matches() && version(file) == 0;
  }

  public static long version(TableState table) {
    return version(Warehouse.fileKey(table.metadataLocation()));
  }
}
