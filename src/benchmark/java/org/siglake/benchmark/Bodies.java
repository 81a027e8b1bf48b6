package org.siglake.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;

/** The request bodies of a dataset, a file each, written when they are first asked for. */
record Bodies(Dataset dataset, BodyFormat format, Path directory) {
  List<Path> all() {
    return files(0, dataset.batches());
  }

  /** Bodies with rows that are newer than the dataset's. */
  List<Path> following(int batches) {
    return files(dataset.batches(), dataset.batches() + batches);
  }

  private List<Path> files(int from, int to) {
    return IntStream.range(from, to).parallel().mapToObj(this::file).toList();
  }

  private Path file(int batch) {
    Path file = directory.resolve(batch + ".body");
    if (Files.exists(file)) {
      return file;
    }
    try {
      Path partial = Files.createDirectories(directory).resolve(batch + ".partial");
      Files.write(partial, format.encode(dataset.batch(batch)));
      // Otherwise the kernel would write it out while a system is being timed.
      try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        channel.force(false);
      }
      return Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
