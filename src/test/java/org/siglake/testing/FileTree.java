package org.siglake.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What lies in a directory, at any depth. */
public final class FileTree {
  private FileTree() {}

  /** The files whose paths end so, in order. */
  public static List<Path> files(Path directory, String suffix) throws IOException {
    return matching(directory, Pattern.quote(suffix));
  }

  /** The files whose paths end in a match of a regular expression, in order. */
  public static List<Path> matching(Path directory, String ending) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths
          .filter(Files::isRegularFile)
          .filter(path -> path.toString().matches(".*" + ending))
          .sorted()
          .toList();
    }
  }
}
