package org.siglake.sql;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;

/** A search finds words as people see them, in the buffer and in files alike. */
@ExtendWith(SampleServer.class)
class WordsTest {
  private static final int SEARCHES = Integer.getInteger("searches", 200);
  private static final List<String> LINES =
      List.of(
          "\033[2m10:02\033[0m \033[1;31mERROR\033[0m \033[36mLedger\033[0m closed",
          "Socket\033[01;31m\033[KTimeout\033[m\033[KException in \033]8;;http://wiki\033\\mailer",
          "{\"log\":\"\\u001b[33mWARN\\u001b[39m slow\"}",
          "fetching\033[1Gdone",
          "Zoe\u0308 a cre\u0301e\u0301 un cafe\u0301",
          "Zoë left the cafe",
          "दिन पूरा",
          "दान मिला",
          "ระบบเชื่อมต่อไม่ได้",
          "ການເຊື່ອມຕໍ່ລົ້ມເຫລວ ការតភ្ជាប់បរាជ័យ ချိတ်ဆက်မှုမအောင်မြင်ပါ",
          "ℹ\ufe0fready ⚠\ufe0fwarning",
          "NullPointerException at /api/v2/eu/orders on shop.example.com from 10.0.7.1",
          "null exception at /api/ x /orders on example.com from 110.0.7.1 and 10.0.7.12");

  @BeforeAll
  static void send(TestServer server) {
    server.createIndex(RandomWords.CONFIG.formatted("words_stored"));
    server.createIndex(RandomWords.CONFIG.formatted("words_buffered"));
    server.bulkCommitted("words_stored", RandomWords.documents(LINES));
    server.bulk("words_buffered", RandomWords.documents(LINES));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          search('"error ledger"')                             | 0
          search('31mERROR OR 0m OR 31')                       |
          search('note:error')                                 | 0
          match_terms(attributes, 'error')                     | 0
          search('SocketTimeoutException mailer -wiki')        | 1
          search('warn')                                       | 2
          search('fetching done')                              | 3
          search('Zoë')                                        | 4 5
          search('ZOE\u0308')                                  | 4 5
          search('créé')                                       | 4
          search('cafe')                                       | 5
          search('cafe*')                                      | 5
          search('दिन')                                         | 6
          search('न')                                          |
          search('เชื่อมต่อ')                                      | 8
          search('ลบ')                                         |
          search('ລົ້ມເຫລວ បរាជ័យ မအောင်မြင်')                        | 9
          search('ready warning')                              | 10
          plain LIKE '%31mERROR%'                              | 0
          plain LIKE '%[36mLedger_[0m closed'                  | 0
          plain ILIKE '%//WIKI%'                               | 1
          contains(plain, 'un cafe')                           | 4
          contains(attr_get(attributes, 'note'), ' cre')       | 4
          plain = 'दिन पूरा'                                      | 6
          search('*Exception')                                 | 1 11 12
          search('null*exception')                             | 11
          search('*time*')                                     | 1
          search('*time')                                      |
          search('stemmed:fetch*g')                            | 3
          search('/api/*/orders')                              | 11
          search('*.example.com')                              | 11
          search('10.0.*.1')                                   | 11
          search('ระบบ*ไม่ได้')                                   | 8
          search('whole:Null*10.0.7.1')                        | 11
          search('whole:null*10.0.7.1')                        |
          search('whole:*api_*')                               |
          """)
  void finds(String condition, String ids, TestServer server) {
    for (String table : List.of("words_stored", "words_buffered")) {
      String sql = "SELECT id FROM %s WHERE %s ORDER BY id".formatted(table, condition);

      assertThat(String.join(" ", server.column(sql)))
          .as(table)
          .isEqualTo(requireNonNullElse(ids, ""));
    }
  }

  @ParameterizedTest
  @CsvSource({"search('*quokka*')", "search('/api/*/quokka')", "plain LIKE '%31mFATAL%'"})
  void readsNoRowForLettersThatNoTokenHas(String condition, TestServer server) {
    String sql = "SELECT id FROM words_stored WHERE " + condition;

    assertThat(server.sql(sql).at("/stats/rows_scanned").asLong(-1)).isZero();
  }

  @Test
  void neitherManyStarsNorManyMarksTakeLong(TestServer server) {
    server.createIndex(RandomWords.CONFIG.formatted("words_long"));
    server.bulkCommitted(
        "words_long",
        RandomWords.documents(
            List.of("a".repeat(100_000) + "bé", "z" + "\u0301\u0323".repeat(100_000) + " tall")));
    String sql = "SELECT id FROM words_long WHERE search('%s')";

    assertThat(server.column(sql.formatted("*a".repeat(40) + "*b"))).isEmpty();
    assertThat(server.column(sql.formatted("whole:" + "*a".repeat(40) + "*_"))).isEmpty();
    assertThat(server.column(sql.formatted("*a".repeat(40) + "*é"))).containsExactly("0");
    assertThat(server.column(sql.formatted("tall"))).containsExactly("1");
  }

  @Test
  void agreesWithAPlainMatcher(TestServer server) {
    RandomWords random = new RandomWords(Seeds.seed());
    List<String> texts = new ArrayList<>(random.texts(200));
    texts.addAll(random.jsonTexts(100));
    Collections.shuffle(texts, Seeds.random());
    List<String> documents = RandomWords.documents(texts);
    server.createIndex(RandomWords.CONFIG.formatted("words_random"));
    server.bulkCommitted("words_random", documents.subList(0, 150));
    server.bulk("words_random", documents.subList(150, 300));

    checkSearches(
        random, texts, SEARCHES, sql -> server.column("SELECT id FROM words_random WHERE " + sql));
  }

  /** Holds some random searches, and every fourth one's opposite, to their meaning. */
  static void checkSearches(
      RandomWords random, List<String> texts, int count, Function<String, List<String>> idsWhere) {
    int useful = 0;
    for (int i = 0; i < count || (useful <= count / 2 && i < 3 * count); i++) {
      RandomWords.Search search = random.search(texts);
      boolean wanted = i % 4 > 0;
      String sql = wanted ? search.sql() : "NOT (" + search.sql() + ")";
      List<String> expected =
          IntStream.range(0, texts.size())
              .filter(id -> search.meaning().test(texts.get(id)) == wanted)
              .mapToObj(Integer::toString)
              .toList();

      assertThat(idsWhere.apply(sql)).as(sql).containsExactlyInAnyOrderElementsOf(expected);
      useful += expected.isEmpty() || expected.size() == texts.size() ? 0 : 1;
    }
    assertThat(useful).as("searches with some rows but not all").isGreaterThan(count / 2);
  }
}
