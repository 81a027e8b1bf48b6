package org.siglake.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Small files of Siglake's own in the warehouse, under {@code _siglake}. Each is replaced whole or
 * not at all. Thread-safe.
 */
public final class Records {
  private final Disk disk;
  private final Path directory;

  private Records(Disk disk, Path directory) {
    this.disk = disk;
    this.directory = directory;
  }

  public static Records in(Disk disk, Warehouse warehouse) {
    return new Records(disk, warehouse.root().resolve("_siglake"));
  }

  /** The records in a folder, whose name must be safe as a file's. */
  public Records folder(String name) {
    return new Records(disk, directory.resolve(name));
  }

  /** The name of each record in this folder, less its {@code .json}. */
  public List<String> names() throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "[!.]*.json")) {
      files.forEach(file -> names.add(file.getFileName().toString().replaceFirst("\\.json$", "")));
    } catch (NoSuchFileException e) {
      return List.of();
    }
    return names;
  }

  public Optional<byte[]> read(String name) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(path(name)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** Returns once the record is durable. */
  public void write(String name, String json) throws IOException {
    disk.ensureDirectories(
        requireNonNull(directory.getParent()), directory.getFileName().toString());
    Path draft = directory.resolve("." + UUID.randomUUID());
    try {
      disk.write(draft, 0, ByteBuffer.wrap(json.getBytes(UTF_8)));
      disk.sync(draft);
      disk.move(draft, path(name));
    } catch (IOException e) {
      disk.delete(draft);
      throw e;
    }
    disk.syncDirectory(directory);
  }

  public Path path(String name) {
    return directory.resolve(name + ".json");
  }
}
