package org.siglake.cli.storage;

import java.io.IOException;
import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.siglake.backup.Backup;
import org.siglake.backup.Manifest;
import org.siglake.backup.Repository;
import org.siglake.cli.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code siglake backup}. */
@Command(
    name = "backup",
    description = "Adds a backup to a directory or a bucket, while the servers run.")
public final class BackupCommand extends StorageCommand {

  @Parameters(paramLabel = "DIR|s3://BUCKET/FOLDER", description = "Where the backups are kept.")
  private String place;

  @Option(
      names = "--keep",
      paramLabel = "N",
      description = "Then delete all but so many of the newest. Default: keep all.")
  private @Nullable Integer keep;

  @Override
  public Integer call() {
    if (keep != null && keep < 1) {
      throw new ParameterException(spec.commandLine(), "--keep must be at least 1.");
    }
    try (Server server = open();
        Repository repository = openRepository(place)) {
      Manifest backup =
          server
              .context()
              .getBean(Backup.class)
              .writeTo(repository, keep == null ? OptionalInt.empty() : OptionalInt.of(keep));
      spec.commandLine()
          .getOut()
          .printf(
              Locale.ROOT,
              "Made the backup %s: %d files of %d bytes, of which %d bytes are new.%n",
              backup.name(),
              backup.files().size(),
              backup.files().stream().mapToLong(Manifest.Entry::bytes).sum(),
              repository.addedBytes());
      return 0;
    } catch (IOException | RuntimeException e) {
      throw stopped(e);
    }
  }
}
