package org.siglake.cli.storage;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.backup.Manifest;
import org.siglake.backup.Repository;
import org.siglake.backup.Restore;
import org.siglake.cli.server.Server;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.warehouse.WarehouseAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code siglake restore}. */
@Command(name = "restore", description = "Puts a backup into a new catalog, warehouse and WAL.")
public final class RestoreCommand extends StorageCommand {

  @Parameters(paramLabel = "DIR|s3://BUCKET/FOLDER", description = "Where the backups are kept.")
  private String place;

  @Option(
      names = "--backup",
      paramLabel = "NAME",
      description = "The one to restore. Default: the newest.")
  private @Nullable String name;

  @Option(names = "--dry-run", description = "List the backups, and verify every byte of that one.")
  private boolean dryRun;

  @Override
  boolean createsStorage() {
    return true;
  }

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    if (settings(StorageSettings.class).addressOf(place)
            instanceof WarehouseAddress.Directory directory
        && !Files.isDirectory(directory.path())) {
      throw SiglakeException.invalid("%s holds no backup, as there is no such directory.", place);
    }
    try (Repository repository = openRepository(place)) {
      List<String> names = repository.names();
      if (names.isEmpty()) {
        throw SiglakeException.invalid("%s holds no backup.", repository);
      }
      Manifest backup = repository.read(requireNonNullElse(name, names.get(names.size() - 1)));
      if (dryRun) {
        names.forEach(out::println);
        for (Manifest.Entry file : backup.files()) {
          repository.copy(file, OutputStream.nullOutputStream());
        }
      } else {
        try (Server server = open()) {
          server.context().getBean(Restore.class).run(repository, backup);
        }
      }
      out.printf(
          Locale.ROOT,
          "%s the backup %s: %d files.%n",
          dryRun ? "Verified" : "Restored",
          backup.name(),
          backup.files().size());
      return 0;
    } catch (IOException | RuntimeException e) {
      throw stopped(e);
    }
  }
}
