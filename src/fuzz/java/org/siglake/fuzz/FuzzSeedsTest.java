package org.siglake.fuzz;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs each target on its seeds, which include every input that has shown a fault. */
class FuzzSeedsTest {
  private static final Path SEEDS = Path.of("src/fuzz/seeds");

  @TestFactory
  Stream<DynamicContainer> noSeedShowsAFault(@TempDir Path directory) {
    return Stream.of("bulk", "otlp", "wal", "accelerators", "search", "times", "logql")
        .map(name -> dynamicContainer(name, replays(name, directory.resolve(name))));
  }

  private static Stream<DynamicTest> replays(String name, Path directory) {
    try {
      Target target = Target.open(name, directory);
      return Files.list(SEEDS.resolve(name))
          .sorted()
          .map(
              seed ->
                  dynamicTest(
                      seed.toString(), () -> target.checkWithinMemory(Files.readAllBytes(seed))))
          .onClose(target::close);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
