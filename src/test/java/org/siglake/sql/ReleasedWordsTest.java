package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.compaction.merge.Merger;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Searches a file whose accelerators release 0.1 built. Its rows are the documents of 300 {@link
 * RandomWords}, then of ten times {@code ESC[31mERROR ESC[0m} and of ten times {@code ERROR}.
 */
class ReleasedWordsTest {
  private static final Path FIXTURE = Path.of("src/test/fixtures/release-0.1-words");
  private static final int SEARCHES = Integer.getInteger("searches", 80);

  @Test
  void oldAcceleratorsServePlainRowsAndHideNoOthersUntilTheyAreRenewed(@TempDir Path copy)
      throws IOException {
    FileSystemUtils.copyRecursively(FIXTURE, copy);
    try (ManualServer server =
        ManualServer.start(copy, "--index-rebuild", "--merge-quiet-secs=0")) {
      List<String> texts = server.column("SELECT plain FROM words ORDER BY id");
      String errors = "SELECT count(*) FROM words WHERE search('error')";
      String nothing = "SELECT id FROM words WHERE ";

      WordsTest.checkSearches(
          new RandomWords(Seeds.seed()),
          texts,
          SEARCHES,
          sql -> server.column("SELECT id FROM words WHERE " + sql));
      assertThat(server.number(errors)).isEqualTo(20);
      assertThat(server.number("SELECT count(*) FROM words WHERE search('31merror')")).isZero();
      assertThat(scanned(server.sql(nothing + "search('quokka')"))).isZero();
      assertThat(scanned(server.sql(nothing + "plain LIKE '%quokka%'"))).isZero();

      server.bean(Merger.class).step(server.table("words"), () -> {});

      assertThat(server.number(errors)).isEqualTo(20);
      assertThat(server.sql(errors).at("/stats/served_by").asString()).isEqualTo("metadata");
      assertThat(scanned(server.sql(nothing + "search('quokka')"))).isZero();
    }
  }

  private static long scanned(JsonNode answer) {
    return answer.at("/stats/rows_scanned").asLong(-1);
  }
}
