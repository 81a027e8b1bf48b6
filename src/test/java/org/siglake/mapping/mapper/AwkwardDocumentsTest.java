package org.siglake.mapping.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.DuckDb;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Documents of the kinds that trip log stores up, read by SQL before and after their commit. */
@ServerTest(flags = "--commit-max-age-secs=3600")
class AwkwardDocumentsTest {
  private static final AtomicInteger NUMBERS = new AtomicInteger();
  @Autowired private TestServer server;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    server.createIndex(
        """
        {"index_id": "odd", "doc_mapping": {"timestamp_field": "t", "default_search_fields": ["m"],
          "field_mappings": [
            {"name": "t", "type": "datetime", "required": true}, {"name": "id", "type": "long"},
            {"name": "n", "type": "long"}, {"name": "m", "type": "text"}]}}
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          "t":1790000000.123456                     ; t                              ; 2026-09-21T14:13:20.123456Z
          "t":"1790000000123.456"                   ; t                              ; 2026-09-21T14:13:20.123456Z
          "t":"2026-10-01T09:00:00.5+0100"          ; t                              ; 2026-10-01T08:00:00.500000Z
          "t":"2026-10-01 08:00:00.5"               ; t                              ; 2026-10-01T08:00:00.500000Z
          "t":"1678-01-01T00:00:00Z"                ; t                              ; 1678-01-01T00:00:00.000000Z
          "n":9007199254740993,"k":9007199254740993 ; n || attr_get(attributes, 'k') ; 90071992547409939007199254740993
          "n":18446744073709551615                  ; coalesce(n::text, attributes)  ; {"n":18446744073709551615}
          "n":1e999                                 ; coalesce(n::text, attr_get(attributes, 'n')) ; 1e999
          "n":MANY_DIGITS                           ; coalesce(n, length(attr_get(attributes, 'n'))) ; 2000
          "zone":"a","zone":"b"                     ; attr_get(attributes, 'zone')   ; b
          "m":"a","m":"b"                           ; m                              ; b
          "a.b":1,"a":{"b":2},"a_b":3               ; attr_get(attributes, 'a.b') || attributes ; 1{"a.b":1,"a":{"b":2},"a_b":3}
          "m":"订单4711支付失败retry"                ; search('支付') AND search('4711') AND search('retry') ; true
          "m":"DISK FULL"                           ; match_terms(m, 'disk') AND m ILIKE '%disk%' ; true
          "m":"ÉCHEC"                               ; match_terms(m, 'échec') AND m ILIKE 'échec' ; true
          "m":"a\\u0000b"                           ; length(m)                      ; 3
          """)
  void readsTheSameFromTheBufferAndFromTheTable(String fields, String expression, String expected) {
    int id = NUMBERS.incrementAndGet();
    String query = "SELECT " + expression + " FROM odd WHERE id = " + id;
    server.bulk(
        "odd",
        List.of("{\"id\":" + id + "," + fields.replace("MANY_DIGITS", "7".repeat(2000)) + "}"));
    assertThat(server.column(query)).containsExactly(expected);

    server.bulkCommitted("odd", List.of("{}"));
    assertThat(server.column(query)).containsExactly(expected);
  }

  @Test
  void boundThatWouldBeCutInsideACharacterHidesTheRowFromNoEngine(@TempDir Path directory)
      throws IOException {
    // Iceberg's bounds are cut at 16, and Parquet's at 64.
    List<String> values =
        List.of("x".repeat(15) + "€", "x".repeat(15) + "€€", "x".repeat(63) + "€");
    try (TestServer own = TestServer.start(directory)) {
      values.forEach(
          value -> own.bulkCommitted("events", List.of("{\"message\":\"" + value + "\"}")));
      for (String value : values) {
        String filter = " WHERE raw = '" + value + "'";
        assertThat(own.number("SELECT count(*) FROM events" + filter)).isOne();
        assertThat(
                DuckDb.rows(
                    "SELECT count(*) FROM '"
                        + directory
                        + "/warehouse/default/events-*/data/*.parquet'"
                        + filter))
            .containsExactly("1");
      }
    }
  }
}
