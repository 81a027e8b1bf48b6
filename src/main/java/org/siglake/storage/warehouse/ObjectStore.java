package org.siglake.storage.warehouse;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.siglake.storage.CircuitBreaker;
import org.siglake.storage.Disk;

/** What holds a warehouse's files. Whatever it has written is durable. Thread-safe. */
public interface ObjectStore extends Closeable {
  /** Opens a directory or a bucket for plain files. */
  static ObjectStore open(Disk disk, WarehouseAddress address) throws IOException {
    return address instanceof WarehouseAddress.S3 bucket
        ? new S3Store(bucket)
        : new DirectoryStore(disk, ((WarehouseAddress.Directory) address).path());
  }

  /** The server behind the store, if there is one. */
  Optional<CircuitBreaker> breaker();

  /** The URI under which other programs find a file or a folder. */
  String location(WarehouseKey key);

  /** Throws if a server that starts now could not write. */
  default void verify() throws IOException {}

  InputFile input(WarehouseKey file);

  /** Saves asking for a length that is known. */
  default InputFile input(WarehouseKey file, long length) {
    return input(file);
  }

  OutputFile output(WarehouseKey file);

  /** Opens a file, if it is there. */
  Optional<InputStream> open(WarehouseKey file) throws IOException;

  /** Creates or replaces a file, whole or not at all: if the writer throws, nothing changes. */
  void replace(WarehouseKey file, IOConsumer<OutputStream> content) throws IOException;

  void createFolder(WarehouseKey folder) throws IOException;

  List<ListedFile> files(WarehouseKey folder) throws IOException;

  /** The files in a folder and in the folders below it. */
  List<ListedFile> allFiles(WarehouseKey folder) throws IOException;

  List<WarehouseKey> folders(WarehouseKey parent) throws IOException;

  void delete(WarehouseKey file) throws IOException;

  void deleteFolder(WarehouseKey folder) throws IOException;
}
