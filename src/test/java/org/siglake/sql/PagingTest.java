package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.compaction.merge.Merger;
import org.siglake.table.files.TableFiles;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.ServerTest;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** Pages through rows by their time and {@code _seq}. */
@ServerTest(manual = true, flags = "--merge-quiet-secs=0")
class PagingTest {
  private static final Instant START = Instant.parse("2026-03-01T23:59:59Z");

  @Autowired private ManualServer server;

  /** The columns that a page is ordered by before {@code _seq}. */
  private enum Keys {
    TIME("timestamp"),
    NANOS("timestamp_ns"),
    BOTH("timestamp", "timestamp_ns");

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> columns;

    Keys(String... columns) {
      this.columns = List.of(columns);
    }
  }

  private record Sent(int n, Instant time) {}

  /** One walk through a table, which holds only the last row of its last page. */
  private final class Pager {
    final String index;
    final Keys keys;
    final boolean descending;
    final boolean spelledOut;
    final List<Integer> seen = new ArrayList<>();
    JsonNode last;

    Pager(String index, Keys keys, boolean descending, boolean spelledOut) {
      this.index = index;
      this.keys = keys;
      this.descending = descending;
      this.spelledOut = spelledOut;
    }

    JsonNode next(int limit, int offset) {
      String order =
          keys.columns.stream()
              .map(key -> key + (descending ? " DESC" : ""))
              .collect(Collectors.joining(", "));
      JsonNode page =
          server.sql(
              "SELECT n, timestamp, timestamp_ns, _seq FROM %s WHERE %s ORDER BY %s LIMIT %d OFFSET %d"
                  .formatted(index, last == null ? "true" : cursor(), order, limit, offset));
      for (JsonNode row : page.get("rows")) {
        seen.add(row.get("n").asInt());
        last = row;
      }
      return page;
    }

    /** Its {@code _seq} has been through a double, as in JavaScript. */
    private String cursor() {
      String sign = descending ? " < " : " > ";
      String seq = Long.toString((long) last.get("_seq").doubleValue());
      List<String> values = keys.columns.stream().map(this::constant).toList();
      if (!spelledOut) {
        return "(%s, _seq)%s(%s, %s)"
            .formatted(String.join(", ", keys.columns), sign, String.join(", ", values), seq);
      }
      String condition = "_seq" + sign + seq;
      for (int i = values.size() - 1; i >= 0; i--) {
        condition =
            "(%1$s%2$s%3$s OR (%1$s = %3$s AND %4$s))"
                .formatted(keys.columns.get(i), sign, values.get(i), condition);
      }
      return condition;
    }

    private String constant(String column) {
      String text = last.get(column).asString();
      return spelledOut && last.get(column).isNumber() ? text : "'" + text + "'";
    }

    List<Integer> expected(List<Sent> sent) {
      ChronoUnit unit = keys == Keys.TIME ? ChronoUnit.MICROS : ChronoUnit.NANOS;
      List<Integer> ascending =
          sent.stream()
              .sorted(Comparator.comparing(row -> row.time().truncatedTo(unit)))
              .map(Sent::n)
              .toList();
      return descending ? Lists.reverse(ascending) : ascending;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void seesEachRowOnceAndInOrderWhileRowsAreDrainedAndMerged(int run) throws IOException {
    Random random = Seeds.random(run);
    String index = createIndex("moving" + run);
    List<Sent> sent = new ArrayList<>();
    for (int request = 0; request < 8; request++) {
      // The rows tie in a few microseconds and nanoseconds, on either side of midnight.
      send(
          index,
          sent,
          1 + random.nextInt(500),
          () -> START.plusSeconds(random.nextInt(2)).plusNanos(400L * random.nextInt(4)));
      server.clock.advance(Duration.ofSeconds(-random.nextInt(3)));
      if (request < 4 && random.nextBoolean()) {
        server.drain();
      } else if (random.nextBoolean()) {
        server.seal();
      }
    }
    server.clock.advance(Duration.ofMinutes(1));
    List<Pager> pagers = pagers(index, random);
    for (int round = 0;
        pagers.stream().anyMatch(pager -> pager.seen.size() < sent.size());
        round++) {
      for (Pager pager : pagers) {
        boolean more = pager.seen.size() < sent.size();
        assertThat(!pager.next(1 + random.nextInt(sent.size() / 4), 0).get("rows").isEmpty())
            .isEqualTo(more);
      }
      if (round == run - 1) {
        server.drain();
      } else if (round == run + 1) {
        merge(index);
      }
    }
    assertThat(server.bean(TableFiles.class).list(server.table(index))).hasSize(2);
    pagers.forEach(pager -> assertThat(pager.seen).isEqualTo(pager.expected(sent)));
  }

  @Test
  void latePagesReadOnlyTheirOwnRowsThoughAllShareOneMicrosecond() throws IOException {
    String index = createIndex("deep");
    Random random = Seeds.random();
    List<Sent> sent = new ArrayList<>();
    for (int part = 0; part < 3; part++) {
      server.drain();
      send(index, sent, 10_000, () -> START.plusNanos(random.nextInt(3)));
    }
    for (Pager pager : pagers(index, random)) {
      List<Integer> expected = pager.expected(sent);
      for (int first = 0; first < sent.size(); first += 14_021) {
        pager.seen.clear();
        assertThat(pager.next(20, 0).at("/stats/rows_scanned").asLong()).isEqualTo(20);
        assertThat(pager.seen).isEqualTo(expected.subList(first, first + 20));
        pager.next(1, 14_000);
      }
    }
  }

  private List<Pager> pagers(String index, Random random) {
    List<Pager> pagers = new ArrayList<>();
    for (Keys keys : Keys.values()) {
      boolean spelledOut = random.nextBoolean();
      pagers.add(new Pager(index, keys, true, spelledOut));
      pagers.add(new Pager(index, keys, false, !spelledOut));
    }
    return pagers;
  }

  private void merge(String index) {
    Merger merger = server.bean(Merger.class);
    while (merger.step(server.table(index), () -> {})) {
      assertThat(server.table(index).version()).isPresent();
    }
  }

  /** Each request also has a document that is rejected. */
  private void send(String index, List<Sent> sent, int rows, Supplier<Instant> times) {
    List<String> documents = new ArrayList<>();
    for (int i = 0; i < rows; i++) {
      Sent row = new Sent(sent.size(), times.get());
      sent.add(row);
      documents.add("{\"timestamp\":\"%s\",\"n\":%d}".formatted(row.time(), row.n()));
    }
    documents.add(rows / 2, "{\"timestamp\":\"%s\"}".formatted(START));
    server.bulk(index, documents);
  }

  private String createIndex(String name) {
    server.createIndex(
        """
        {"index_id": "%s", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "timestamp_ns", "type": "long"}, {"name": "n", "type": "long", "required": true}]}}"""
            .formatted(name));
    return name;
  }
}
