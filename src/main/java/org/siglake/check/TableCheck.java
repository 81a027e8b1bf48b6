package org.siglake.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.errors.Failures;
import org.siglake.mapping.TableId;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.repair.MetadataFiles;
import org.siglake.table.repair.TableContents;

/** Verifies one table, from its metadata down to each page of its files. Not thread-safe. */
final class TableCheck {
  private static final String RESTORE = "Put it back from a backup, or ";

  private final Warehouse warehouse;
  private final Tables tables;
  private final TableId name;
  private final Set<String> sound = new HashSet<>();

  TableCheck(Warehouse warehouse, Tables tables, TableId name) {
    this.warehouse = warehouse;
    this.tables = tables;
    this.name = name;
  }

  int soundFiles() {
    return sound.size();
  }

  /** At the table as it is now. It passes over the data files that it has found sound before. */
  List<Finding> look() throws IOException {
    TableState table;
    try {
      table = tables.load(name).orElse(null);
    } catch (RuntimeException e) {
      String fault = TableContents.problem(e);
      return Stream.ofNullable(tables.versions().get(name))
          .map(
              location ->
                  problem(
                      location,
                      fault,
                      RESTORE + "undo the table's last commit with \"siglake drop-file\"."))
          .toList();
    }
    if (table == null) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    newerMetadata(table).ifPresent(findings::add);
    TableContents contents = TableContents.read(table, warehouse);
    contents
        .unreadable()
        .forEach(
            (location, fault) ->
                findings.add(
                    problem(
                        location,
                        fault,
                        RESTORE + "give up the rows that it lists with \"siglake drop-file\".")));
    contents
        .unreadableHistory()
        .forEach(
            (location, fault) ->
                findings.add(
                    problem(
                        location,
                        fault,
                        "Only old snapshots need it, but they cannot expire. Drop them with \"siglake drop-file\".")));
    for (DataFile file : contents.files()) {
      if (!sound.contains(file.location())) {
        verify(table, file).ifPresentOrElse(findings::add, () -> sound.add(file.location()));
      }
    }
    return findings;
  }

  /** The rows of a data file, as an operator would look for them at their source. */
  static String rows(TableState table, DataFile file) {
    TimeRange times = table.times(file);
    return "%d rows from %s to %s"
        .formatted(
            file.recordCount(),
            Instants.ofMicros(times.minMicros()),
            Instants.ofMicros(times.maxMicros()));
  }

  private Optional<Finding> verify(TableState table, DataFile file) {
    try {
      StoredFile stored = new StoredFile(warehouse, file);
      stored.verifyPages();
      return stored.verifyAccelerators()
          ? Optional.empty()
          : Optional.of(
              problem(
                  file.location(),
                  "an accelerator in it is damaged",
                  "Its rows are intact, and queries scan them. For their speed, put it back from a backup."));
    } catch (UnreadableFileException e) {
      Failures.throwIfOutage(e);
      return Optional.of(
          problem(
              file.location(),
              e.problem(),
              RESTORE + "give up its %s with \"siglake drop-file\".".formatted(rows(table, file))));
    } catch (IOException foreign) {
      return Optional.of(
          Finding.note(
              place(file.location()),
              "another program has written it",
              "Its pages are not checked."));
    }
  }

  /** A commit that failed leaves a version one above the catalog's, and nothing leaves more. */
  private Optional<Finding> newerMetadata(TableState table) throws IOException {
    WarehouseKey folder = table.folder().child("metadata");
    Optional<WarehouseKey> newest =
        warehouse.list(folder).stream()
            .map(ListedFile::key)
            .max(Comparator.comparingLong(MetadataFiles::version));
    // Asked after the listing, for the commits that were made meanwhile.
    long known =
        tables
            .load(name)
            .filter(now -> now.location().equals(table.location()))
            .map(now -> MetadataFiles.version(now) + 1)
            .orElse(Long.MAX_VALUE);
    return newest
        .filter(file -> MetadataFiles.version(file) > known)
        .map(
            file ->
                problem(
                    warehouse.location(file),
                    "it is newer than what the catalog knows of " + name,
                    "The catalog is older than the warehouse. Restore both from one backup."));
  }

  private Finding problem(String location, String fault, String remedy) {
    return key(location)
        .flatMap(warehouse::barrier)
        .map(barrier -> "it cannot be opened (%s)".formatted(barrier))
        .map(shut -> Finding.problem(place(location), shut, "See to its permissions and its disk."))
        .orElseGet(() -> Finding.problem(place(location), fault, remedy));
  }

  /** Where a file is today. The warehouse may have moved since Iceberg recorded it. */
  private String place(String location) {
    return key(location)
        .map(key -> warehouse.location(key).replaceFirst("^file://", ""))
        .orElse(location);
  }

  private static Optional<WarehouseKey> key(String location) {
    try {
      return Optional.of(Warehouse.fileKey(location));
    } catch (IllegalArgumentException notOurs) {
      return Optional.empty();
    }
  }
}
