package org.siglake.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * The files of all tables, laid out as {@code TENANT/TABLE/data/FILE} and {@code
 * TENANT/TABLE/metadata/FILE}. Unlike Iceberg's own local {@code FileIO}s, it syncs what it writes.
 * Thread-safe.
 *
 * <p>Iceberg records absolute locations. Only their last four names count here, so a warehouse that
 * was moved or copied opens its own files, and never those of the original.
 */
public final class Warehouse implements FileIO {
  private static final long serialVersionUID = 1L;
  private static final int DEPTH = 4;

  private final transient Disk disk;
  private final transient Path root;

  public Warehouse(Disk disk, Path root) throws IOException {
    this.disk = disk;
    this.root = root;
    if (!Files.isDirectory(root)) {
      disk.ensureDirectories(requireNonNull(root.getParent()), root.getFileName().toString());
    }
  }

  public Path root() {
    return root;
  }

  /** Makes the directories of a new table and returns its location. */
  public String createTableLocation(String tenantDirectory, String tableDirectory)
      throws IOException {
    Path tenant = root.resolve(tenantDirectory);
    Path table = tenant.resolve(tableDirectory);
    disk.ensureDirectories(root, tenantDirectory);
    disk.ensureDirectories(tenant, tableDirectory);
    disk.ensureDirectories(table, "data", "metadata");
    return "file://" + table;
  }

  /** Where the file of that location lies on this machine. */
  public Path localPath(String location) {
    Path path = Path.of(location);
    int names = path.getNameCount();
    Path local = names < DEPTH ? root : root.resolve(path.subpath(names - DEPTH, names));
    if (local.normalize().getNameCount() != root.getNameCount() + DEPTH) {
      throw new IllegalArgumentException("Not a file of this warehouse: " + location);
    }
    return local;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new WarehouseFile(disk, location, localPath(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new WarehouseFile(disk, location, localPath(location));
  }

  @Override
  public void deleteFile(String location) {
    try {
      disk.delete(localPath(location));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + location, e);
    }
  }
}
