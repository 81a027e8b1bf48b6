package org.siglake.storage.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.siglake.tenancy.TenantId;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * Files of Siglake's own in the warehouse, under {@code _siglake}: small JSON records, and files of
 * any size. Each is replaced whole or not at all, and is durable once written. Thread-safe.
 */
public record RecordStore(ObjectStore store, WarehouseKey folder) {
  public static final WarehouseKey ROOT = WarehouseKey.ROOT.child("_siglake");

  /** The folder of the delete tasks, which backups and checks read too. */
  public static final String DELETE_TASKS = "delete-tasks";

  private static final String JSON = ".json";
  private static final JsonMapper MAPPER =
      JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();

  public static RecordStore in(Warehouse warehouse) {
    return new RecordStore(warehouse.store(), ROOT);
  }

  /** The records in a folder, whose name must be safe as a file's. */
  public RecordStore folder(String name) {
    return new RecordStore(store, folder.child(name));
  }

  /** A tenant's folder in this one. */
  public RecordStore of(TenantId tenant) {
    return folder(tenant.directoryName());
  }

  /** The tenants that have a folder in this one. */
  public List<TenantId> tenants() throws IOException {
    return folders().stream().flatMap(name -> TenantId.ofDirectory(name).stream()).toList();
  }

  /** The name of each folder in this one. One without files may be left out. */
  public List<String> folders() throws IOException {
    return store.folders(folder).stream().map(WarehouseKey::name).toList();
  }

  /** The name of each record in this folder, less its {@code .json}. */
  public List<String> names() throws IOException {
    return namesUnchangedSince(Instant.MAX);
  }

  public List<String> namesUnchangedSince(Instant time) throws IOException {
    return files().stream()
        .filter(file -> file.modified().isBefore(time))
        .map(file -> file.key().name())
        .filter(name -> name.endsWith(JSON) && !name.startsWith("."))
        .map(name -> name.substring(0, name.length() - JSON.length()))
        .toList();
  }

  public Optional<byte[]> read(String name) throws IOException {
    Optional<InputStream> file = openFile(name + JSON);
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = file.get()) {
      return Optional.of(in.readAllBytes());
    }
  }

  /**
   * Reads a record that carries a {@code version}. It takes every version up to the newest, so the
   * type must be able to hold each. Nothing is deleted on the word of an unknown one.
   */
  public <T> Optional<T> read(String name, int newest, Class<T> type) throws IOException {
    Optional<byte[]> bytes = read(name);
    if (bytes.isEmpty()) {
      return Optional.empty();
    }
    try {
      JsonNode record = MAPPER.readTree(bytes.get());
      int version = record.path("version").asInt(0);
      if (version < 1 || version > newest) {
        throw new IOException(
            "%s is not of version %d or older, which this release reads."
                .formatted(location(name), newest));
      }
      return Optional.of(MAPPER.treeToValue(record, type));
    } catch (JacksonException e) {
      throw new IOException(location(name) + " is damaged.", e);
    }
  }

  public void write(String name, String json) throws IOException {
    writeFile(name + JSON, out -> out.write(json.getBytes(UTF_8)));
  }

  /** Deletes a record, if it is there. */
  public void delete(String name) throws IOException {
    deleteFile(name + JSON);
  }

  /** Deletes this folder with all that is in it, if it is there. */
  public void deleteAll() throws IOException {
    store.deleteFolder(folder);
  }

  /** Deletes the drafts that crashes have left here, at any depth, before a time. */
  public void deleteDrafts(Instant before) throws IOException {
    for (ListedFile file : store.allFiles(folder)) {
      if (file.key().name().startsWith(".") && file.modified().isBefore(before)) {
        store.delete(file.key());
      }
    }
  }

  /** Where a person finds a record. */
  public String location(String name) {
    return store.location(folder.child(name + JSON));
  }

  /** Every file in this folder, with the drafts that a crash has left, which start with a dot. */
  public List<ListedFile> files() throws IOException {
    return store.files(folder);
  }

  /** Opens a file by its whole name, if it is there. */
  public Optional<InputStream> openFile(String fileName) throws IOException {
    return store.open(folder.child(fileName));
  }

  public void writeFile(String fileName, IOConsumer<OutputStream> content) throws IOException {
    store.replace(folder.child(fileName), content);
  }

  /** Deletes a file by its whole name, if it is there. */
  public void deleteFile(String fileName) throws IOException {
    store.delete(folder.child(fileName));
  }
}
