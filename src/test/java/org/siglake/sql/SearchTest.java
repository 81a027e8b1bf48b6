package org.siglake.sql;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;

@ExtendWith(SampleServer.class)
class SearchTest {
  private static final String CONFIG =
      """
      {"index_id": "%s", "doc_mapping": {
        "timestamp_field": "timestamp",
        "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "id", "type": "long"},
          {"name": "plain", "type": "text"},
          {"name": "stemmed", "type": "text", "tokenizer": "stem"},
          {"name": "whole", "type": "text", "tokenizer": "raw"}],
        "default_search_fields": ["plain", "stemmed"]}}
      """;

  @BeforeAll
  static void fillTheSearchBoxIndex(TestServer server) {
    server.createIndex(CONFIG.formatted("box"));
    server.bulkCommitted(
        "box",
        List.of(
            "{\"id\":1,\"plain\":\"Disk full on 10.0.0.1\",\"whole\":\"error\",\"http\":{\"ms\":5}}",
            "{\"id\":2,\"plain\":\"full disk: 1.0.0.10\",\"whole\":\"warn\",\"http\":{\"ms\":0.5}}"));
    server.bulk(
        "box",
        List.of(
            "{\"id\":3,\"plain\":\"GET http://shop/cart\",\"stemmed\":\"connections dropped\",\"who\":\"Ada King\"}",
            "{\"id\":4,\"whole\":\"error 2\",\"http\":{\"ms\":\"n/a\"}}"));
  }

  @BeforeAll
  static void fillTheIndexOfPastedLines(TestServer server) {
    server.createIndex(CONFIG.formatted("pasted"));
    server.bulkCommitted(
        "pasted",
        List.of(
            "{\"id\":1,\"plain\":\"18:01:47 open hdfs://msra-sa-41:9000/tmp in main()\"}",
            "{\"id\":2,\"plain\":\"pam_unix(sshd:auth): failure for user:- id:7\"}"));
    server.bulk(
        "pasted",
        List.of(
            "{\"id\":3,\"plain\":\"9000 msra-sa-41\",\"sshd\":\"auth\"}",
            "{\"id\":4,\"plain\":\"jdbc:mysql://db:3306/shop tries:9\"}"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          msra-sa-41:9000              | 1
          msra-sa-41:90*               | 1
          hdfs://msra-sa-41:9000/tmp   | 1
          jdbc:mysql://db:3306/shop    | 4
          18:01:47                     | 1
          main()                       | 1
          pam_unix(sshd:auth)          | 2
          pam_unix(sshd:auth): failure | 2
          user:-                       | 2
          sshd:auth                    | 2 3
          -sshd:auth                   | 1 4
          sshd:*                       | 3
          sshd:(auth OR session)       | 3
          tries:>5                     |
          id:7                         |
          """)
  void aNameThatIsNoColumnMayBePastedText(String search, String ids, TestServer server) {
    String sql = "SELECT id FROM pasted WHERE search('" + search + "') ORDER BY id";

    assertThat(String.join(" ", server.column(sql))).isEqualTo(requireNonNullElse(ids, ""));
  }

  @Test
  void aNameAndValueNeedTheAttributesOnlyIfARowHasThatField(TestServer server) {
    String sql = "SELECT id FROM (SELECT id, %s FROM pasted) WHERE search('%s')";

    assertThat(server.column(sql.formatted("attributes", "sshd:auth"))).containsExactly("3");
    assertThat(server.column(sql.formatted("plain", "\"sshd:auth\""))).containsExactly("2");
    assertThat(server.column(sql.formatted("plain", "telnetd:auth"))).isEmpty();
    String body =
        TestServer.JSON.writeValueAsString(Map.of("query", sql.formatted("plain", "sshd:auth")));
    assertThat(server.postQuery("/api/v1/sql", body).body()).contains("out of sight");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          disk FULL                    | 1 2
          disk AND full                | 1 2
          '"disk full"'                | 1
          '"disk fu"*'                 | 1
          10.0.0.1                     | 1
          disk - full ->               |
          disk: full                   | 1 2
          http://shop/cart             | 3
          get connecting               | 3
          connecti*                    | 3
          dis                          |
          dis*                         | 1 2
          -disk                        | 3 4
          NOT disk                     | 3 4
          on OR cart                   | 1 3
          disk on OR cart              | 1 3
          disk (on OR cart)            | 1
          -(on OR cart)                | 2 4
          disk or full                 |
          whole:error                  | 1
          WHOLE:err*                   | 1 4
          'whole:"error 2"'            | 4
          whole:(error OR warn) -on    | 2
          -whole:error                 | 2 3 4
          whole:*                      | 1 2 4
          id:3                         | 3
          id:>=2 id:<4                 | 2 3
          timestamp:>2020-01-01        | 1 2 3 4
          who:ada                      | 3
          http.ms:5                    | 1
          http.ms:<5                   | 2
          -http.ms:>1                  | 2 3 4
          *                            | 1 2 3 4
          ' '                          | 1 2 3 4
          """)
  void theSearchBoxFinds(String search, String ids, TestServer server) {
    String sql = "SELECT id FROM box WHERE search('" + search + "') ORDER BY id";

    assertThat(String.join(" ", server.column(sql))).isEqualTo(requireNonNullElse(ids, ""));
  }

  @Test
  void aColumnKeepsItsTokenizerThroughSubqueries(TestServer server) {
    String renamed = "WITH t (n, text) AS (SELECT id, s FROM (SELECT id, stemmed AS s FROM box)) ";

    assertThat(server.column(renamed + "SELECT n FROM t WHERE match_terms(text, 'drop')"))
        .containsExactly("3");
    assertThat(server.column(renamed + "SELECT n FROM t WHERE search('drop')"))
        .containsExactly("3");
    assertThat(server.column(renamed + "SELECT n FROM t WHERE match_terms(text || '', 'drop')"))
        .isEmpty();
  }
}
