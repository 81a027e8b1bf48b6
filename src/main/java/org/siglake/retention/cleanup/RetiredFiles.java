package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.mapping.ConfigJson;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.WarehouseKey;
import org.springframework.stereotype.Component;

/**
 * The files of expired snapshots that wait out their grace. A busy table cannot keep a snapshot for
 * each, so they are listed in {@code _siglake/retired/TENANT/TABLE/DUE_UUID.json}, where DUE is in
 * milliseconds since the epoch. Thread-safe.
 */
@Component
final class RetiredFiles {
  private static final int VERSION = 1;
  private static final Pattern NAME = Pattern.compile("([0-9]{1,18})_.*");

  private final RecordStore records;

  /** One list, whose files may be deleted from a time on. */
  record Batch(String name, Instant due) {}

  /** The files are named as within the table's folder. */
  record Stored(int version, List<String> files) {}

  RetiredFiles(RecordStore records) {
    this.records = records.folder("retired");
  }

  /** Files outside the table's folder are not ours to delete, and are left out. */
  void add(WarehouseKey table, Collection<WarehouseKey> files, Instant due) throws IOException {
    List<String> names =
        files.stream()
            .filter(file -> file.parent().parent().equals(table))
            .map(file -> file.parent().name() + "/" + file.name())
            .toList();
    folder(table)
        .write(
            due.toEpochMilli() + "_" + UUID.randomUUID(),
            ConfigJson.write(new Stored(VERSION, names)));
  }

  List<Batch> batches(WarehouseKey table) throws IOException {
    return folder(table).names().stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(name -> new Batch(name.group(), Instant.ofEpochMilli(Long.parseLong(name.group(1)))))
        .toList();
  }

  /** Gives none if another compactor has finished with the batch. */
  List<WarehouseKey> files(WarehouseKey table, Batch batch) throws IOException {
    return folder(table).read(batch.name(), VERSION, Stored.class).stream()
        .flatMap(stored -> stored.files().stream())
        .map(name -> table.child(name.split("/", -1)))
        .toList();
  }

  void remove(WarehouseKey table, Batch batch) throws IOException {
    folder(table).delete(batch.name());
  }

  void removeAll(WarehouseKey table) throws IOException {
    folder(table).deleteAll();
  }

  private RecordStore folder(WarehouseKey table) {
    return records.folder(table.parent().name()).folder(table.name());
  }
}
