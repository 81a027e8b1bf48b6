package org.siglake.datafile.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.DuckDb;
import org.siglake.testing.TestServer;

class ParquetBloomsTest {
  @Test
  void anotherEngineFindsEachValueOfATagAndRulesOutOthers(@TempDir Path directory)
      throws IOException {
    try (TestServer server = TestServer.start(directory, "--parquet-blooms")) {
      server.bulkCommitted(
          "events", IntStream.range(0, 20).mapToObj("{\"host\":\"web-%d\"}"::formatted).toList());
      assertThat(
              server.number(
                  "SELECT count(*) AS n FROM events WHERE upper(raw) <> '' AND host = 'web-7'"))
          .isOne();
    }
    try (Stream<Path> files = Files.walk(directory.resolve("warehouse"))) {
      Path file =
          files
              .filter(path -> path.toString().matches(".*/events-.*\\.parquet"))
              .findFirst()
              .orElseThrow();
      String probe =
          "SELECT bloom_filter_excludes FROM parquet_bloom_probe('" + file + "', 'host', 'web-%s')";

      assertThat(IntStream.range(0, 20))
          .allMatch(number -> DuckDb.rows(probe.formatted(number)).equals(List.of("false")));
      assertThat(DuckDb.rows(probe.formatted("1x"))).containsExactly("true");
    }
  }
}
