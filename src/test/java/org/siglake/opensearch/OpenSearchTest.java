package org.siglake.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.TestServer;
import org.springframework.core.io.ClassPathResource;

/**
 * Holds {@code search()} to OpenSearch's {@code query_string}. Siglake has the documents twice,
 * each time in a file and in the buffer: as a shipper's default index takes them, and in an index
 * that declares columns for them.
 */
@Tag("services")
@EnabledIfEnvironmentVariable(
    named = "SIGLAKE_TEST_OPENSEARCH",
    matches = ".+",
    disabledReason =
        "SIGLAKE_TEST_OPENSEARCH must name an installed OpenSearch; .ci/service-tests sets it")
class OpenSearchTest {
  private static final String SHIPPED = "logs-shop-default";
  private static final String DECLARED = "shop";
  private static final List<String> DOCUMENTS = ShopLogs.documents(400);

  @TempDir static Path siglakeDirectory;
  @TempDir static Path openSearchDirectory;

  private static TestServer siglake;
  private static OpenSearch openSearch;

  @BeforeAll
  static void start() throws IOException {
    openSearch =
        new OpenSearch(Path.of(System.getenv("SIGLAKE_TEST_OPENSEARCH")), openSearchDirectory);
    openSearch.load(resource("opensearch-index.json"), DOCUMENTS);
    siglake = TestServer.start(siglakeDirectory, "--commit-max-age-secs=3600");
    siglake.createIndex(resource("siglake-index.json"));
    for (String table : List.of(SHIPPED, DECLARED)) {
      siglake.bulkCommitted(table, DOCUMENTS.subList(0, 250));
      siglake.bulk(table, DOCUMENTS.subList(250, DOCUMENTS.size()));
    }
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable server : new AutoCloseable[] {openSearch, siglake}) {
      if (server != null) {
        server.close();
      }
    }
  }

  static List<String> searches() throws IOException {
    return lines("same.txt");
  }

  static Stream<Arguments> differences() throws IOException {
    return lines("different.txt").stream()
        .map(line -> Arguments.of((Object[]) line.split(" => ", 3)));
  }

  static List<String> refusals() throws IOException {
    return lines("refused.txt");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("searches")
  void findsTheSameRows(String search) {
    List<String> expected = openSearch.find(search);

    assertSoftly(
        softly ->
            Stream.of(SHIPPED, DECLARED)
                .forEach(
                    table ->
                        softly
                            .assertThat(find(table, search).toString())
                            .as("%s in %s", search, table)
                            .isEqualTo(expected.toString())));
  }

  @Test
  void nearlyAllOfThoseFindSomeRowsButNotAll() throws IOException {
    List<String> searches = searches();

    assertThat(searches.stream().map(search -> openSearch.find(search).size()))
        .filteredOn(rows -> rows > 0 && rows < DOCUMENTS.size())
        .hasSizeGreaterThan(Math.max(150, searches.size() * 9 / 10));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("differences")
  void differsOnPurpose(String search, String ourMeaning, String theirMeaning) {
    List<String> ours = find(SHIPPED, search);

    assertThat(ours).as(search).isEqualTo(openSearch.find(ourMeaning));
    assertThat(openSearch.find(search))
        .as(search)
        .isEqualTo(openSearch.find(theirMeaning))
        .isNotEqualTo(ours);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void refusesWhatOnlyLuceneHas(String search) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", sql(SHIPPED, search)));

    assertThat(openSearch.find(search)).as(search).isNotEmpty();
    assertThat(expect(400, siglake.postQuery("/api/v1/sql", body)).get("error").asString())
        .contains("character");
  }

  private static List<String> find(String table, String search) {
    return siglake.column(sql(table, search));
  }

  private static String sql(String table, String search) {
    return ("SELECT CAST(attr_get(attributes, 'n') AS BIGINT) AS number FROM \"%s\""
            + " WHERE search('%s') ORDER BY number")
        .formatted(table, search.replace("'", "''"));
  }

  private static List<String> lines(String name) throws IOException {
    return resource(name).lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
  }

  private static String resource(String name) throws IOException {
    return new ClassPathResource(name, OpenSearchTest.class).getContentAsString(UTF_8);
  }
}
