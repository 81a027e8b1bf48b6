package org.siglake.cli.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.siglake.check.LostFiles;
import org.siglake.cli.server.Server;
import org.siglake.errors.ErrorCode;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code siglake drop-file}. */
@Command(
    name = "drop-file",
    description = "Says what a table loses by going on without a lost file, or does so.")
public final class DropFileCommand extends StorageCommand {

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      converter = TableFile.class,
      description = "Missing or damaged files of one table, as check names them.")
  private List<WarehouseKey> files = new ArrayList<>();

  @Option(names = "--apply", description = "Change the table.")
  private boolean apply;

  @Override
  public Integer call() throws IOException {
    try (Server server = open()) {
      LostFiles.Plan plan =
          server.context().getBean(LostFiles.class).plan(new LinkedHashSet<>(files));
      if (apply) {
        record(server.context(), plan.table().tenant(), plan.table().index(), () -> commit(plan));
      }
      spec.commandLine()
          .getOut()
          .printf(
              apply ? "%s has lost %s.%n" : "With --apply, %s would lose %s.%n",
              plan.table(),
              plan.cost());
    }
    return 0;
  }

  private static LostFiles.Plan commit(LostFiles.Plan plan) {
    if (!plan.commit().getAsBoolean()) {
      throw ErrorCode.CONFLICT.error("Another commit came first. Try again.");
    }
    return plan;
  }

  static final class TableFile implements ITypeConverter<WarehouseKey> {
    @Override
    public WarehouseKey convert(String text) {
      try {
        return Warehouse.fileKey(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "it must end in TENANT/TABLE/data/FILE or TENANT/TABLE/metadata/FILE");
      }
    }
  }
}
