package org.siglake.check;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.siglake.catalog.WalReplay;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.TableId;
import org.siglake.mapping.TimeRange;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.LostRows;
import org.siglake.table.TableSize;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.repair.MetadataFiles;
import org.siglake.table.repair.TableContents;
import org.siglake.table.repair.TableRepairs;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;

/** Takes files that are missing or damaged for good out of their table. Thread-safe. */
@Component
public record LostFiles(
    Warehouse warehouse,
    Tables tables,
    TableWriter tableWriter,
    TableRepairs repairs,
    Wal wal,
    WalReplay replay) {

  /**
   * What it takes to go on without some files.
   *
   * @param cost what the table loses, as a clause
   * @param commit returns false if another commit came first
   */
  public record Plan(TableId table, String cost, BooleanSupplier commit) {}

  /**
   * Changes nothing yet.
   *
   * @throws SiglakeException unless one table needs all the files, and can read none of them
   */
  public Plan plan(Set<WarehouseKey> files) {
    files.forEach(this::requireNoBarrier);
    WarehouseKey first = files.iterator().next();
    Map.Entry<TableId, String> entry =
        tables.versions().entrySet().stream()
            .filter(table -> folder(Warehouse.fileKey(table.getValue())).equals(folder(first)))
            .findFirst()
            .orElseThrow(() -> SiglakeException.invalid("%s is in no table's folder.", first));
    TableId name = entry.getKey();
    TableState table;
    try {
      table = tables.load(name).orElseThrow();
    } catch (RuntimeException e) {
      return withoutMetadata(name, entry.getValue(), TableContents.problem(e), files);
    }
    TableContents contents = TableContents.read(table, warehouse);
    Set<WarehouseKey> rest = new HashSet<>(files);
    boolean restart = false;
    for (String location : contents.unreadable().keySet()) {
      restart = true;
      if (!rest.remove(Warehouse.fileKey(location))) {
        throw alsoLost(location);
      }
    }
    for (String location : contents.unreadableHistory().keySet()) {
      restart |= rest.remove(Warehouse.fileKey(location));
    }
    List<DataFile> lost =
        contents.files().stream()
            .filter(file -> rest.contains(Warehouse.fileKey(file.location())) && !isReadable(file))
            .toList();
    lost.forEach(file -> rest.remove(Warehouse.fileKey(file.location())));
    if (!rest.isEmpty()) {
      throw SiglakeException.invalid(
          "%s can be read, or %s does not need it. Only what is lost can be dropped.",
          rest.iterator().next(), name);
    }
    Plan plan =
        restart ? withoutManifests(table, contents.files(), lost) : withoutData(table, lost);
    return new Plan(name, plan.cost(), () -> forgetKeys(table) && plan.commit().getAsBoolean());
  }

  private Plan withoutData(TableState table, List<DataFile> lost) {
    List<LostRows> losses = lost.stream().map(file -> loss(table, file)).toList();
    return new Plan(
        table.tableId(),
        lost.stream()
            .map(file -> TableCheck.rows(table, file))
            .collect(Collectors.joining(", and ")),
        () -> {
          CommitOutcome outcome =
              tableWriter.rewrite(
                  table, new Rewrite(lost, List.of(), Map.of(), LostRows.properties(losses), null));
          if (outcome instanceof CommitOutcome.Unknown unknown) {
            throw ErrorCode.UNCONFIRMED.error(
                unknown.cause(),
                "The catalog did not confirm the change. \"siglake check\" tells if it applied.");
          }
          return outcome instanceof CommitOutcome.Committed;
        });
  }

  private Plan withoutManifests(TableState table, List<DataFile> listed, List<DataFile> lost) {
    List<DataFile> kept = listed.stream().filter(file -> !lost.contains(file)).toList();
    long rows = TableSize.of(table).rows();
    long lostRows = rows - kept.stream().mapToLong(DataFile::recordCount).sum();
    String cause =
        "%s lost the list of the files with %d rows.".formatted(table.tableId(), lostRows);
    List<LostRows> losses =
        lostRows == 0
            ? List.of()
            : List.of(LostRows.in(table.metadataLocation(), cause, lostRows, TimeRange.ALL));
    return new Plan(
        table.tableId(),
        "its old snapshots, and %d of its %d rows".formatted(lostRows, rows),
        () -> repairs.restart(table, kept, losses));
  }

  private static LostRows loss(TableState table, DataFile file) {
    String name = Warehouse.fileKey(file.location()).name();
    String cause =
        "The file %s of %s was dropped, with %s."
            .formatted(name, table.tableId(), TableCheck.rows(table, file));
    return LostRows.in(name, cause, file.recordCount(), table.times(file));
  }

  private Plan withoutMetadata(
      TableId name, String location, String fault, Set<WarehouseKey> files) {
    WarehouseKey metadata = Warehouse.fileKey(location);
    if (!files.equals(Set.of(metadata))) {
      throw SiglakeException.invalid("First see to %s alone: %s.", metadata, fault);
    }
    if (MetadataFiles.isFirst(metadata)) {
      return new Plan(
          name,
          "its config and no row: create it again, unless it is built in or has a template",
          () -> repairs.undoCreation(location));
    }
    String predecessor =
        repairs
            .predecessor(location)
            .orElseThrow(
                () ->
                    SiglakeException.invalid(
                        "%s has no earlier metadata file that can be read. Restore a backup.",
                        name));
    return new Plan(
        name,
        "its last commit, whose rows are committed again if the WAL still has them",
        () -> repairs.stepBack(location, predecessor) && replay(Lane.of(name)));
  }

  /** The lost rows may be sent again, and must not be taken for repeats. */
  private boolean forgetKeys(TableState table) {
    try {
      wal.forgetKeys(table.lane(), table.frontier());
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write to the WAL of " + table.tableId(), e);
    }
  }

  private boolean replay(Lane lane) {
    try {
      replay.replayAcceptingLosses(lane);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the WAL of " + lane, e);
    }
  }

  /** A file that this user may not open can be sound, and clean-up would delete it. */
  private void requireNoBarrier(WarehouseKey file) {
    Optional<String> barrier = warehouse.barrier(file);
    if (barrier.isPresent()) {
      throw SiglakeException.invalid(
          "%s cannot be opened (%s), so it may be sound. Mend that, or delete it first.",
          file, barrier.get());
    }
  }

  private boolean isReadable(DataFile file) {
    try {
      new StoredFile(warehouse, file).verifyPages();
      return true;
    } catch (UnreadableFileException e) {
      Failures.throwIfOutage(e);
      return false;
    } catch (IOException foreign) {
      return true;
    }
  }

  private static SiglakeException alsoLost(String location) {
    return SiglakeException.invalid(
        "%s cannot be read either. Put it back, or name it too.", Warehouse.fileKey(location));
  }

  private static WarehouseKey folder(WarehouseKey file) {
    return file.parent().parent();
  }
}
