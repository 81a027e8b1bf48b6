package org.siglake.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Commands;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

@ServerTest
class SearchCommandTest {
  @Autowired private TestServer server;

  @BeforeAll
  static void load(@Autowired TestServer server) {
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String row =
          "{\"@timestamp\":\"2024-03-01T10:00:%02dZ\",\"source\":\"%s\",\"message\":\"%s\"}";
      rows.add(
          row.formatted(i, "till", (Set.of(2, 3, 6, 11).contains(i) ? "ERROR jam " : "paid ") + i));
      rows.add(row.formatted(i, "door", "opened " + i));
    }
    server.bulkCommitted("events", rows);
    server.createIndex(
        """
        {"index_id": "sales", "doc_mapping": {"timestamp_field": "sold", "default_search_fields": ["item"], "field_mappings": [
         {"name": "sold", "type": "datetime", "required": true}, {"name": "item", "type": "text"}, {"name": "n", "type": "long"}]}}""");
    server.bulk(
        "sales",
        List.of(
            "{\"sold\":\"2024-03-01T10:00:04Z\",\"item\":\"plum jam\",\"n\":9007199254740993}"));
  }

  @Test
  void printsTheMatchesOfAllTablesOldestFirst() {
    assertThat(search("jam", "--until=2024-03-01T10:00:11Z").out())
        .isEqualTo(
            """
            2024-03-01T10:00:02.000000Z till: ERROR jam 2
            2024-03-01T10:00:03.000000Z till: ERROR jam 3
            2024-03-01T10:00:04.000000Z sales: item="plum jam" n=9007199254740993
            2024-03-01T10:00:06.000000Z till: ERROR jam 6
            """);
  }

  @Test
  void printsEachLineAroundAMatchOnceAndOnlyThoseOfItsSender() {
    assertThat(search("jam", "-C1", "--index=events").out().replaceAll("\\S+Z ", "").lines())
        .containsExactly(
            "till- paid 1",
            "till: ERROR jam 2",
            "till: ERROR jam 3",
            "till- paid 4",
            "till- paid 5",
            "till: ERROR jam 6",
            "till- paid 7",
            "--",
            "till- paid 10",
            "till: ERROR jam 11");
    assertThat(search("plum", "-C1").out()).hasLineCount(1);
  }

  @Test
  void takesTimesCountsAndFormats() {
    assertThat(
            search("jam", "--since=2024-03-01T10:00:06Z", "--until=2024-03-01", "--format=raw")
                .out())
        .isEqualTo("ERROR jam 6\nERROR jam 11\n");
    assertThat(search("level:error", "-m1", "--format=raw", "--color=always").out())
        .isEqualTo("\033[31mERROR jam 2\033[0m\n");
    assertThat(search("jam", "-c").out().strip()).isEqualTo("5");
    assertThat(search("--index=sales", "--format=ndjson").out())
        .contains("\"n\":9007199254740993")
        .doesNotContain("$");
  }

  @Test
  void exitsAsGrepDoes() {
    assertThat(search("jam").status()).isZero();
    assertThat(search("jam", "--since=1h30m")).isEqualTo(new Commands.Run(1, "", ""));
    assertThat(search("colour:red").err()).contains("colour");
    assertThat(search("(jam").status()).isEqualTo(2);
    assertThat(search("--index=nowhere").err()).startsWith("siglake: Unknown table");
    assertThat(search("--index=a\"; SELECT 1").status()).isEqualTo(2);
    assertThat(search("--since=soon").err()).contains("--since");
  }

  @Test
  void goesOnPastAPageOfRowsThatShareATime() {
    List<String> texts = IntStream.range(0, 10_001).mapToObj(i -> "row " + i).toList();
    server.bulk(
        "logstash-many",
        Lists.transform(
            texts, "{\"@timestamp\":\"2024-01-01T00:00:00Z\",\"message\":\"%s\"}"::formatted));

    assertThat(search("row", "--format=raw").out().lines().toList()).isEqualTo(texts);
  }

  @Test
  void searchWithContextThatFindsNothingWarnsOnlyOfTheFieldsThatItNames() {
    assertThat(search("absent", "-C2").err()).isEmpty();
    assertThat(search("absent:1", "-C2").err().lines())
        .singleElement()
        .asString()
        .contains("\"absent\"");
  }

  private Commands.Run search(String... arguments) {
    return Commands.attempt(
        Stream.concat(Stream.of("search", "--endpoint=" + server.queryUrl()), Stream.of(arguments))
            .toList());
  }
}
