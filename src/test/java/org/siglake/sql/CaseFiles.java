package org.siglake.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/**
 * Reads the files of test cases that lie beside the tests. Each describes its format at its top.
 */
final class CaseFiles {
  private CaseFiles() {}

  static List<String> lines(String name) {
    try (InputStream file = CaseFiles.class.getResourceAsStream(name)) {
      return new String(file.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--") && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The two sides of each line's arrow. */
  static Stream<Arguments> pairs(String name) {
    return lines(name).stream().map(line -> Arguments.of((Object[]) line.split(" => ", 2)));
  }
}
