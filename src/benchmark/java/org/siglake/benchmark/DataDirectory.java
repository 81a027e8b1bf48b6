package org.siglake.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.springframework.util.FileSystemUtils;

/** A data directory of Siglake's, read from outside as any Iceberg client would. */
record DataDirectory(Path path) {
  private static final String WAREHOUSE = "warehouse/";

  /** How far the benchmark has brought a directory, which it notes in a file there. */
  enum Stage {
    LOADED,
    SETTLED
  }

  String name() {
    return path.getFileName().toString();
  }

  boolean has(Stage stage) {
    return Files.exists(path.resolve(stage.name()));
  }

  void mark(Stage stage) throws IOException {
    Files.writeString(path.resolve(stage.name()), "");
  }

  void delete() throws IOException {
    FileSystemUtils.deleteRecursively(path);
  }

  /** A copy that can be changed. It shares the large files, which are never written twice. */
  DataDirectory copy(String name) throws IOException {
    DataDirectory copy = new DataDirectory(path.resolveSibling(name));
    copy.delete();
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.toList()) {
        Path target = copy.path.resolve(path.relativize(file));
        if (file.toString().matches(".*(\\.parquet|/committed/.*\\.wal)")) {
          Files.createLink(target, file);
        } else {
          Files.copy(file, target);
        }
      }
    }
    return copy;
  }

  long allBytes() throws IOException {
    return PathUtils.sizeOfDirectory(path);
  }

  /** The current snapshot of {@code events}: its data files, its manifests and the metadata. */
  long liveBytes() throws SQLException {
    FileIO io = new Reader(path);
    TableMetadata table = events();
    Snapshot snapshot = table.currentSnapshot();
    return Long.parseLong(snapshot.summary().get("total-files-size"))
        + snapshot.allManifests(io).stream().mapToLong(ManifestFile::length).sum()
        + io.newInputFile(snapshot.manifestListLocation()).getLength()
        + io.newInputFile(table.metadataFileLocation()).getLength();
  }

  private TableMetadata events() throws SQLException {
    try (Connection catalog = DriverManager.getConnection("jdbc:sqlite:" + path + "/catalog.db");
        Statement statement = catalog.createStatement();
        ResultSet entry =
            statement.executeQuery(
                "SELECT metadata_location FROM iceberg_tables WHERE table_name = 'events'")) {
      entry.next();
      return TableMetadataParser.read(new Reader(path), entry.getString(1));
    }
  }

  /** Finds files in this directory, even if their locations name the one it is a copy of. */
  private record Reader(Path directory) implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      Path file = directory.resolve(location.substring(location.lastIndexOf(WAREHOUSE)));
      return org.apache.iceberg.Files.localInput(file.toFile());
    }

    @Override
    public OutputFile newOutputFile(String location) {
      throw new UnsupportedOperationException("Read-only");
    }

    @Override
    public void deleteFile(String location) {
      throw new UnsupportedOperationException("Read-only");
    }
  }
}
