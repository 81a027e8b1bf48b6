package org.siglake.storage.warehouse;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.IOConsumer;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.siglake.storage.CircuitBreaker;
import org.siglake.storage.Disk;

/** A warehouse in a directory. Unlike Iceberg's own local files, it syncs. Thread-safe. */
final class DirectoryStore implements ObjectStore {
  private final Disk disk;
  private final Path root;

  DirectoryStore(Disk disk, Path root) throws IOException {
    this.disk = disk;
    this.root = root;
    if (!Files.isDirectory(root)) {
      disk.ensureDirectories(requireNonNull(root.getParent()), root.getFileName().toString());
    }
  }

  @Override
  public Optional<CircuitBreaker> breaker() {
    return Optional.empty();
  }

  @Override
  public String location(WarehouseKey key) {
    return "file://" + path(key);
  }

  @Override
  public InputFile input(WarehouseKey file) {
    return file(file);
  }

  @Override
  public OutputFile output(WarehouseKey file) {
    return file(file);
  }

  @Override
  public Optional<InputStream> open(WarehouseKey file) throws IOException {
    try {
      return Optional.of(Files.newInputStream(path(file)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void replace(WarehouseKey file, IOConsumer<OutputStream> content) throws IOException {
    createFolder(file.parent());
    WarehouseKey draft = file.parent().child("." + UUID.randomUUID());
    try {
      try (OutputStream out = output(draft).create()) {
        content.accept(out);
      }
      disk.move(path(draft), path(file));
    } catch (IOException | RuntimeException e) {
      delete(draft);
      throw e;
    }
    disk.syncDirectory(path(file.parent()));
  }

  @Override
  public void createFolder(WarehouseKey folder) throws IOException {
    Path parent = root;
    for (String name : folder.names()) {
      disk.ensureDirectories(parent, name);
      parent = parent.resolve(name);
    }
  }

  @Override
  public List<ListedFile> files(WarehouseKey folder) throws IOException {
    List<ListedFile> files = new ArrayList<>();
    for (Entry entry : entries(folder)) {
      BasicFileAttributes found = entry.attributes();
      if (found.isRegularFile()) {
        files.add(new ListedFile(entry.key(), found.size(), found.lastModifiedTime().toInstant()));
      }
    }
    return files;
  }

  @Override
  public List<ListedFile> allFiles(WarehouseKey folder) throws IOException {
    List<ListedFile> files = files(folder);
    for (WarehouseKey inner : folders(folder)) {
      files.addAll(allFiles(inner));
    }
    return files;
  }

  @Override
  public List<WarehouseKey> folders(WarehouseKey parent) throws IOException {
    return entries(parent).stream()
        .filter(entry -> entry.attributes().isDirectory())
        .map(Entry::key)
        .toList();
  }

  @Override
  public void delete(WarehouseKey file) throws IOException {
    disk.delete(path(file));
  }

  @Override
  public void deleteFolder(WarehouseKey folder) throws IOException {
    deleteTree(folder);
    // Or a power cut could bring the files back, and not the record that told of them.
    if (Files.isDirectory(path(folder.parent()))) {
      disk.syncDirectory(path(folder.parent()));
    }
  }

  private void deleteTree(WarehouseKey folder) throws IOException {
    for (Entry entry : entries(folder)) {
      if (entry.attributes().isDirectory()) {
        deleteTree(entry.key());
      } else {
        delete(entry.key());
      }
    }
    disk.delete(path(folder));
  }

  @Override
  public void close() {}

  private Path path(WarehouseKey key) {
    return root.resolve(key.toString());
  }

  private record Entry(WarehouseKey key, BasicFileAttributes attributes) {}

  /** Links are not followed: what they lead to may be somebody else's, or have a second key. */
  private List<Entry> entries(WarehouseKey folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(path(folder))) {
      for (Path path : paths) {
        WarehouseKey key = folder.child(path.getFileName().toString());
        attributes(path).ifPresent(found -> entries.add(new Entry(key, found)));
      }
    } catch (NoSuchFileException e) {
      return List.of();
    }
    return entries;
  }

  private static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
    try {
      return Optional.of(
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private WarehouseFile file(WarehouseKey key) {
    return new WarehouseFile(disk, location(key), path(key));
  }
}
