package org.siglake.elastic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.testing.Compression;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.xerial.snappy.Snappy;
import tools.jackson.databind.JsonNode;

@ServerTest(
    flags = {"--commit-max-age-secs=3600", "--max-body-bytes=20MiB", "--force-timeout-secs=5"})
class BulkTest {
  private static final AtomicInteger INDEXES = new AtomicInteger();
  private static final String CLEAN =
      bulkBody(List.of("{\"message\":\"one\"}", "{\"message\":\"twö\"}"));

  @Autowired private TestServer server;
  private String index;

  @BeforeEach
  void createIndex() {
    index = "logs-" + INDEXES.incrementAndGet();
    server.createIndex(
        ConfigJson.write(
            new IndexConfig(new IndexId(index), BuiltInTables.EVENTS.docMapping(), null, null)));
  }

  private HttpResponse<String> post(byte[] body, String... headers) {
    return server.postIngest("/api/v1/_elastic/" + index + "/_bulk", body, headers);
  }

  private HttpResponse<String> post(String body, String... headers) {
    return post(body.getBytes(UTF_8), headers);
  }

  private List<String> stored() {
    return server.column("SELECT raw FROM \"" + index + "\" ORDER BY raw");
  }

  private long committedFiles() {
    return server.sql("SELECT * FROM \"" + index + "\"").at("/cost/files_considered").asLong();
  }

  private static List<Integer> statuses(JsonNode answer) {
    return answer.get("items").valueStream().map(item -> item.findValue("status").asInt()).toList();
  }

  private static String reason(JsonNode error) {
    return error.findValue("reason").asString();
  }

  @Test
  void answersCompactlyWithOneItemForEachActionUnderItsOwnName() {
    String body =
        """
        {"create":{"_id":"7","_type":"_doc","pipeline":{"a":1}}}
        {"message":"a"}
        {"index":{"_id":7}}
        {"message":"b"}
        """;
    assertThat(post(body).body().replaceFirst("\"took\":\\d+", "\"took\":0"))
        .isEqualTo(
            ("{'took':0,'errors':false,'items':[{'create':{'_index':'%1$s','_id':'7','status':201}},"
                    + "{'index':{'_index':'%1$s','_id':'7','status':201}}]}")
                .formatted(index)
                .replace('\'', '"'));
    assertThat(stored()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource({
    "POST, /api/v1/_elastic/_bulk",
    "PUT, /api/v1/_elastic/other/_bulk",
    "POST, /_bulk",
    "PUT, /other/_bulk?commit=auto&x=y"
  })
  void takesTheIndexFromTheActionOnEveryRouteEvenFromAForm(String method, String path) {
    String body =
        "{\"index\":{\"_index\":\"" + index.replace('-', '.') + "\"}}\n{\"message\":\"a&b=%\"}\n";
    expect(
        200,
        TestServer.send(
            method,
            server.ingestUrl() + path,
            body.getBytes(UTF_8),
            "Content-Type",
            "application/x-www-form-urlencoded"));
    assertThat(stored()).containsExactly("a&b=%");
  }

  static Stream<String> untidyBodies() {
    return Stream.of(
        CLEAN.replace("\n", "\r\n"),
        "\n" + CLEAN.replace("\n", "\n \n\r\n"),
        CLEAN.strip(),
        "\uFEFF" + CLEAN);
  }

  @ParameterizedTest
  @MethodSource("untidyBodies")
  void untidyBodyGivesWhatTheCleanOneDoes(String body) {
    assertThat(statuses(expect(200, post(body)))).containsExactly(201, 201);
    assertThat(stored()).containsExactly("one", "twö");
  }

  private static byte[] compress(String format, byte[] body) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(format, compressed)) {
      out.write(body);
    }
    return compressed.toByteArray();
  }

  static Stream<Object[]> compressedBodies() throws IOException {
    byte[] body = CLEAN.getBytes(UTF_8);
    return Stream.of(
        new Object[] {"gzip", Compression.gzip(body)},
        new Object[] {"GZIP", Compression.inTwoMembers(body, Compression::gzip)},
        new Object[] {"zstd", Compression.inTwoMembers(body, Compression::zstd)},
        new Object[] {"snappy", Snappy.compress(body)},
        new Object[] {"snappy", compress(CompressorStreamFactory.SNAPPY_FRAMED, body)},
        new Object[] {"lz4", compress(CompressorStreamFactory.LZ4_FRAMED, body)},
        new Object[] {"zlib", Compression.zlib(body)},
        new Object[] {"deflate", Compression.zlib(body)},
        new Object[] {"deflate", Compression.rawDeflate(body)});
  }

  @ParameterizedTest
  @MethodSource("compressedBodies")
  void readsACompressedBodyButNotOneThatIsCutShort(String coding, byte[] body) {
    JsonNode refusal =
        expect(400, post(Arrays.copyOf(body, body.length - 3), "Content-Encoding", coding));
    assertThat(reason(refusal))
        .startsWith(
            "Cannot read the body as "
                + coding.toLowerCase(Locale.ROOT).replace("zlib", "deflate"));

    expect(200, post(body, "Content-Encoding", coding));
    assertThat(stored()).containsExactly("one", "twö");
  }

  @Test
  void namesWhatIsWrongWithTheEncodingOfABody() {
    assertThat(reason(expect(415, post(CLEAN, "Content-Encoding", "br"))))
        .contains("\"br\"", "gzip");
    assertThat(reason(expect(400, post(Compression.gzip(CLEAN.getBytes(UTF_8))))))
        .contains("Content-Encoding: gzip");
    assertThat(reason(expect(400, post(CLEAN.getBytes(UTF_16))))).contains("UTF-16");
    assertThat(reason(expect(400, post("\n")))).contains("empty");
  }

  static Stream<Object[]> badItems() {
    String action = "{\"index\":{}}\n";
    return Stream.of(
        new Object[] {action + "{\"message\":\"cut", "cut short"},
        new Object[] {
          action + "{" + "\"k\":{},".repeat(100_000) + "\"z\":1}", "limit of 100000 keys"
        },
        new Object[] {action + "[1]", "not a JSON object"},
        new Object[] {action + "{} {}", "More JSON follows"},
        new Object[] {action + "{'a':1}", "not valid JSON: Unexpected character (''')"},
        new Object[] {action + "{\"a\":".repeat(101) + "1" + "}".repeat(101), "deeper than 100"},
        new Object[] {"{\"update\":{}}\n{\"doc\":{}}", "not update"},
        new Object[] {"{\"delete\":{\"_id\":\"1\"}}", "not delete"},
        new Object[] {"{\"index\":{\"_index\":\"../Up\"}}\n{}", "Invalid index id"},
        new Object[] {"{\"index\":{\"_index\":\"sealed\"}}\n{}", "reserves"},
        new Object[] {"{\"index\":{\"_index\":\"rejected_documents\"}}\n{}", "Only Siglake"});
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badItems")
  void badItemFailsAlone(String item, String reason) {
    JsonNode answer =
        expect(
            200,
            post(
                bulkBody(List.of("{\"log\":\"a\"}"))
                    + item
                    + "\n"
                    + bulkBody(List.of("{\"log\":\"b\"}"))));
    assertThat(answer.get("errors").asBoolean()).isTrue();
    assertThat(statuses(answer)).containsExactly(201, 400, 201);
    assertThat(reason(answer)).contains(reason);
    assertThat(stored()).containsExactly("a", "b");
  }

  @Test
  void oversizedDocumentFailsAloneInTheMiddleAndAtTheEnd() {
    String huge = "{\"message\":\"" + "x".repeat(17 << 20) + "\"}";
    JsonNode middle =
        expect(200, post(bulkBody(List.of("{\"log\":\"a\"}", huge, "{\"log\":\"b\"}"))));
    JsonNode last = expect(200, post(bulkBody(List.of("{\"log\":\"c\"}", huge)).strip()));

    assertThat(statuses(middle)).containsExactly(201, 400, 201);
    assertThat(statuses(last)).containsExactly(201, 400);
    assertThat(reason(last)).contains("16777216 bytes", "--max-document-bytes");
    assertThat(stored()).containsExactly("a", "b", "c");
  }

  @Test
  void documentOfJustTheLargestSizeIsStored() {
    int length = (16 << 20) - "{\"log\":\"\"}".length();
    server.bulkCommitted(index, List.of("{\"log\":\"" + "x".repeat(length) + "\"}"));
    assertThat(server.number("SELECT length(raw) FROM \"" + index + "\"")).isEqualTo(length);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "not json",
        "{\"upsert\":{}}",
        "{\"message\":\"no action\"}",
        "{\"index\":{},\"create\":{}}",
        "[]"
      })
  void badActionFailsTheRequestAndWritesNothing(String action) {
    JsonNode answer = expect(400, post(CLEAN.repeat(3000) + action + "\n{}\n"));
    assertThat(answer.get("status").asInt()).isEqualTo(400);
    assertThat(reason(answer)).startsWith("Line 12001 should be an action");
    assertThat(stored()).isEmpty();
  }

  @Test
  void bodyOverTheLimitIsRefusedWhetherOrNotItIsCompressed() {
    byte[] body =
        bulkBody(List.of("{\"log\":\"" + "x".repeat(1 << 20) + "\"}")).repeat(21).getBytes(UTF_8);
    assertThat(reason(expect(413, post(body)))).contains("--max-body-bytes");
    assertThat(reason(expect(413, post(Compression.gzip(body), "Content-Encoding", "gzip"))))
        .contains("--max-body-bytes");
    assertThat(stored()).isEmpty();
  }

  @Test
  void mendsAndCountsTextThatIsNotUnicode() {
    double before = server.metric("siglake_ingest_repaired_texts_total");
    List<String> documents =
        List.of(
            "{\"log\":\"caf\u00e9\"}",
            "{\"log\":\"cut\\ud83d\",\"a\":\"\\ude00\"}",
            "{\"log\":\"ok \\ud83d\\ude00 \\\\ud83d\"}");
    expect(200, post(bulkBody(documents).getBytes(ISO_8859_1), "x-siglake-commit", "force"));

    assertThat(stored()).containsExactly("caf\uFFFD", "cut\uFFFD", "ok 😀 \\ud83d");
    assertThat(server.column("SELECT max(attr_get(attributes, 'a')) FROM \"" + index + "\""))
        .containsExactly("\uFFFD");
    assertThat(server.metric("siglake_ingest_repaired_texts_total") - before).isEqualTo(2);
  }

  @Test
  void forceAnswersAfterTheCommitAndTheOtherModesBefore() {
    expect(200, post(CLEAN, "x-siglake-commit", "auto"));
    expect(200, post(CLEAN));
    assertThat(stored()).hasSize(4);
    assertThat(committedFiles()).isZero();

    expect(200, post(CLEAN, "x-siglake-commit", "force"));
    assertThat(committedFiles()).isOne();
    assertThat(stored()).hasSize(6);
    assertThat(reason(expect(400, post(CLEAN, "x-siglake-commit", "now"))))
        .contains("\"now\"", "wait_for");
  }

  @Test
  void forceTimesOutWithoutATableAndTheRowsAreKept() {
    index = "not-yet";
    assertThat(reason(expect(504, post(CLEAN, "x-siglake-commit", "force"))))
        .contains("safe in the WAL");
    server.createIndex(
        ConfigJson.write(
            new IndexConfig(new IndexId(index), BuiltInTables.EVENTS.docMapping(), null, null)));
    assertThat(stored()).containsExactly("one", "twö");
  }

  @ParameterizedTest
  @ValueSource(strings = {"_delete_by_query", "_update", "_refresh"})
  void bodyOfAnOperationIsNotTakenForADocument(String operation) {
    expect(404, server.postIngest("/" + index + "/_doc/" + operation, "{}"));
    assertThat(stored()).isEmpty();
  }

  @Test
  void refusesToWriteForAnotherTenant() {
    assertThat(reason(expect(403, post(CLEAN, "X-Scope-OrgID", "acme")))).contains("acme");
    expect(400, post(CLEAN, "X-Scope-OrgID", "../acme"));
    expect(200, post(CLEAN, "X-Scope-OrgID", "default"));
    assertThat(stored()).hasSize(2);
  }
}
