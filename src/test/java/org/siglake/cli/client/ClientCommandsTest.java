package org.siglake.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.Commands;
import org.siglake.testing.Commands.Run;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** {@code import} and {@code sql} against a real server. */
@ServerTest
class ClientCommandsTest {
  private static final String LOG =
      """
      2024-03-01 10:00:00,120 INFO Café opened
      2024-03-01 10:00:02,003 ERROR payment "7" failed
      java.lang.IllegalStateException: closed
      \tat org.example.Cart.pay(Cart.java:7)
      """;

  /** Eleven to the fifth, which is more than a table may have. */
  private static final String MANY_ROWS =
      "%s a(n), %1$s b(n), %1$s c(n), %1$s d(n), %1$s e(n)"
          .formatted("(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10))");

  @TempDir static Path directory;
  @Autowired private TestServer server;

  @Test
  void takesThePodOfAKubeletsFileFromItsPath() throws IOException {
    String log =
        "2024-03-01T10:00:00Z stdout F paid\n2024-03-01T10:00:01Z stdout F {\"msg\":\"sent\"}\n";
    Path pod =
        Files.createDirectories(directory.resolve("shop_cart-7d9f_" + new UUID(1, 2) + "/api"));

    importInto("pods", Files.writeString(pod.resolve("0.log"), log));
    importInto("pods", write("db-0_data_pg-main-" + "0a".repeat(32) + ".log", log));

    assertThat(
            csv(
                "SELECT kubernetes.namespace_name AS n, kubernetes.pod_name AS p, source, count(*) AS c FROM pods GROUP BY ALL ORDER BY 1"))
        .isEqualTo("n,p,source,c\ndata,db-0,pg-main,2\nshop,cart-7d9f,api,2\n");
  }

  @Test
  void importsATextLogIntoANewIndex() throws IOException {
    Run run = importInto("cart", write("cart.log", LOG), "--timezone", "Europe/Paris");

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("Created index cart.", "2 rows sent to cart, 0 refused.");
    assertThat(run.err()).doesNotContain("Assumed");
    assertThat(csv("SELECT level FROM cart")).isEqualTo("level\nERROR\nINFO\n");
    assertThat(csv("SELECT timestamp_ns, source, raw, attributes FROM cart ORDER BY 1"))
        .isEqualTo(
            """
            timestamp_ns,source,raw,attributes
            1709283600120000000,cart.log,"2024-03-01 10:00:00,120 INFO Café opened",
            1709283602003000000,cart.log,"2024-03-01 10:00:02,003 ERROR payment ""7"" failed
            java.lang.IllegalStateException: closed
            \tat org.example.Cart.pay(Cart.java:7)",
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE", "ISO-8859-1"})
  void importsAFileSavedOnWindowsAsTheCleanOne(String encoding) throws IOException {
    String index = "saved_" + encoding.toLowerCase(Locale.ROOT).replace('-', '_');
    String mark = encoding.equals("UTF-8") ? "\ufeff" : "";
    byte[] saved = (mark + LOG.replace("\n", "\r\n\r\n").strip()).getBytes(encoding);

    importInto(index, write("clean.log", LOG));
    importInto(index, Files.write(directory.resolve("saved.log"), saved));

    String copies = "SELECT count(DISTINCT source) AS n FROM %s GROUP BY timestamp, raw";
    assertThat(csv(copies.formatted(index))).isEqualTo("n\n2\n2\n");
  }

  @Test
  void saysWhatItAssumedOfSyslogAndPassesNewYear() throws IOException {
    Path log = write("auth.log", "Dec 31 23:59:59 db1 su: a\nJan  1 00:00:00 db2 su: b\n");

    assertThat(importInto("guessed", log).err()).contains("Assumed UTC", "--year");
    assertThat(csv("SELECT count(*) AS n FROM guessed WHERE timestamp > now() + INTERVAL '1 day'"))
        .isEqualTo("n\n0\n");

    String ingestAlone = "--endpoint=" + server.ingestUrl();
    run("import", Stream.of(log.toString(), "--index=events", "--year=2019", ingestAlone));
    assertThat(csv("SELECT host, timestamp_ns FROM events ORDER BY 1"))
        .isEqualTo("host,timestamp_ns\ndb1,1577836799000000000\ndb2,1577836800000000000\n");
  }

  @Test
  void reportsTheLinesOfNdjsonThatEitherSideRefusedAndKeepsTheRest() throws IOException {
    String tooDeep = "{\"a\":".repeat(150) + "1" + "}".repeat(150);
    String log =
        """
        {"ts":1790000000.123456,"message":"paid","id":9007199254740993}
        {"message":"cut
        %s
        """;

    Run run = importInto("orders", write("orders.ndjson", log.formatted(tooDeep)));

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("1 row sent to orders, 2 refused.");
    assertThat(run.err()).contains("Refused line 2: Not a JSON object", "Refused line 3: ");
    String query = "SELECT timestamp_ns, raw, attr_get(attributes, 'id')::bigint AS id FROM orders";
    assertThat(sql(query, "--format", "ndjson").out())
        .isEqualTo(
            "{\"timestamp_ns\":1790000000123456000,\"raw\":\"paid\",\"id\":9007199254740993}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n  "})
  void importsJournaldsEntriesWithAMessageInBytes(String gap) throws IOException {
    String index = "journal" + gap.length();
    String entry =
        "{%s\"__REALTIME_TIMESTAMP\":\"1709287200000000\",\"PRIORITY\":\"3\",\"MESSAGE\":%s}\n";

    importInto(
        index,
        write(
            "journal.json", entry.formatted(gap, "\"up\"") + entry.formatted(gap, "[106,97,109]")));

    assertThat(
            csv("SELECT DISTINCT timestamp, detected_level, raw FROM " + index + " ORDER BY raw")
                .lines()
                .skip(1))
        .containsExactly(
            "2024-03-01T10:00:00.000000Z,error,jam", "2024-03-01T10:00:00.000000Z,error,up");
  }

  @Test
  void prefersTheLevelInItsPlaceToAWordOfTheMessage() throws IOException {
    importInto("placed", write("placed.log", "[2024-03-01 10:00:00] shop.NOTICE: error rate is 0"));

    assertThat(csv("SELECT level, detected_level FROM placed")).endsWith("\nNOTICE,info\n");
  }

  @Test
  void importsTextIntoAnIndexWithAMappingOfItsOwn() throws IOException {
    String config =
        """
        {"index_id": "own", "doc_mapping": {"mode": "lenient", "timestamp_field": "seen",
         "field_mappings": [{"name": "seen", "type": "datetime", "required": true},
                            {"name": "line", "type": "text", "path": "event.original"}]}}""";
    server.createIndex(config);

    importInto("own", write("own.log", "2024-03-01T10:00:00Z up"));

    assertThat(csv("SELECT line FROM own WHERE seen = '2024-03-01T10:00:00Z'"))
        .isEqualTo("line\n2024-03-01T10:00:00Z up\n");
  }

  @Test
  void importsWhatThereIsOfAGzipFileThatIsCutShortAndGoesOnToTheNext() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (PrintWriter out = new PrintWriter(new GZIPOutputStream(packed), false, UTF_8)) {
      IntStream.range(0, 40_000).forEach(i -> out.println("2024-03-01T10:00:00Z line " + i));
    }
    byte[] half = Arrays.copyOf(packed.toByteArray(), packed.size() / 2);
    Path cut = Files.write(directory.resolve("cut.gz"), half);

    Run run = importInto("partial", cut, write("next.log", LOG).toString());

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains("cut.gz: Cannot import the rest. The compressed data is cut short.");
    String stored = csv("SELECT count(*) AS n FROM partial WHERE source = 'cut.gz'");
    assertThat(run.out().replace(",", ""))
        .contains("cut.gz: " + stored.lines().toList().get(1) + " rows sent", "next.log: 2 rows");
  }

  @Test
  void importsCsvIntoAMappingThatItShowsAndKeepsWhatALaterFileDoesNotFit() throws IOException {
    Path first =
        write("a.csv", "Date;Time;Zip;Took (ms);Text\n081109;203615;01234;1,5;paid late\n");
    Path second = write("b.csv", "text,took ms,date,time,More\nlost,slow,081110,000000,7\n");

    Run doubt = importInto("sales", first);
    assertThat(doubt.status()).isEqualTo(1);
    assertThat(doubt.err()).contains("--date-order ymd if it is on 2008-11-09");
    assertThat(sql("DESCRIBE sales").status()).isEqualTo(1);

    Run run =
        importInto(
            "sales",
            first,
            second.toString(),
            "--time-field=Date,Time",
            "--time-format=yyMMdd HHmmss");
    assertThat(run.out())
        .startsWith(
            """
            Created index sales.
              timestamp     datetime
              zip           text
              took_ms       double, from "Took (ms)"
              text          text, searched
              timestamp_ns  long
            """);
    assertThat(run.err()).contains("\"took ms\" is not a double in 1 row", "no field for \"More\"");
    String query = "SELECT timestamp, zip, took_ms, text, attributes FROM sales ORDER BY 1";
    assertThat(csv(query).lines().skip(1))
        .containsExactly(
            "2008-11-09T20:36:15.000000Z,01234,1.5,paid late,",
            "2008-11-10T00:00:00.000000Z,,,lost,\"{\"\"Took (ms)\"\":\"\"slow\"\",\"\"More\"\":7}\"");
  }

  @Test
  void createsAnIndexFromTheTemplateThatMatchesItsId() throws IOException {
    String template =
        """
        {"template_id": "%s", "index_id_patterns": ["shop-*"], "priority": %s,
         "retention": {"period_secs": 8640000000},
         "doc_mapping": {"timestamp_field": "at", "field_mappings": [
           {"name": "at", "type": "datetime", "required": true}, {"name": "%1$s", "type": "text"}]}}""";
    Map.of("a", 1, "b", 2, "c", 2)
        .forEach(
            (id, priority) ->
                TestServer.send(
                    "PUT",
                    server.queryUrl() + "/api/v1/index-templates/" + id,
                    template.formatted(id, priority).getBytes(UTF_8)));

    Run run = importInto("shop-north", write("shop.json", "[{\"at\":\"2024-03-01\",\"B\":\"x\"}]"));

    assertThat(run.out()).startsWith("Created index shop-north from template b.");
    assertThat(csv("SELECT * FROM \"shop-north\""))
        .isEqualTo("at,b,attributes\n2024-03-01T00:00:00.000000Z,x,\n");
    assertThat(TestServer.get(server.queryUrl() + "/api/v1/indexes/shop-north").body())
        .contains("8640000000");
  }

  @Test
  void importsCsvIntoAnIndexShapedLikeEvents() throws IOException {
    importInto("logstash-csv", write("e.csv", "Time,Host,Message,Pid\n2024-03-01 10:00,db1,up,7"));

    assertThat(
            csv(
                "SELECT host, source, sourcetype, raw, attr_get(attributes, 'Pid') AS pid FROM \"logstash-csv\""))
        .endsWith("\ndb1,e.csv,csv,up,7\n");
  }

  @Test
  void sendsNothingIfOneOfTheFilesIsMissing() throws IOException {
    Run run = importInto("never", write("first.log", LOG), "missing.log");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("Cannot import missing.log: there is no such file.");
    assertThat(sql("SELECT * FROM never").status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "--index=app --timezone=Mars, --timezone",
    "--index=app --year=24, --year",
    "--index=app --encoding=klingon, --encoding",
    "--index=app --date-order=ydm, --date-order",
    "--index=app --endpoint=ftp://localhost, --endpoint",
    "--index=app --time-format=YYYY-MM-DD, --time-format",
    "--index=app --separator=ab, --separator",
    "--index=app --no-time --time-field=at, --no-time",
    "--index=query_audit, --index",
    "--index=App, Invalid index id"
  })
  void namesTheFlagThatHasABadValue(String flags, String named) {
    Run run =
        run(
            "import",
            Stream.concat(
                Stream.of(("missing.log " + flags).split(" ")),
                addresses().filter(address -> !flags.contains(address.split("=")[0]))));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1).contains(named);
  }

  @Test
  void printsATableByDefault() {
    assertThat(sql("SELECT '订单' AS name, 12 AS n").out())
        .isEqualTo("name |  n\n-----+---\n订单 | 12\n(1 row)\n");
  }

  @Test
  void keepsTextAndDigitsFromAnImportedFileToTheCsvOfAQuery() throws IOException {
    String rows = "9007199254740993,\"=1+1 <b>\"\"x\"\"</b> \033[2J\"\n";
    importInto("hostile", write("hostile.csv", "id,text\n" + rows));

    assertThat(csv("SELECT id, text FROM hostile"))
        .isEqualTo("id,text\n" + rows.replace("=", "'="));
    assertThat(sql("SELECT id, text FROM hostile").out())
        .contains("9007199254740993 | =1+1 <b>\"x\"</b> \\x1b[2J");
  }

  @Test
  void streamsMoreRowsThanATableShows() {
    assertThat(csv("SELECT a.n FROM " + MANY_ROWS).lines().count()).isEqualTo(1 + 161_051);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "ndjson"})
  void failsIfAQueryFailsAfterItsFirstRows(String format) {
    String query =
        "SELECT (CASE WHEN i < 160000 THEN '1' ELSE 'x' END)::bigint AS n, repeat('y', 20) AS y"
            + " FROM (SELECT row_number() OVER () AS i FROM %s) numbered";

    Run run = sql(query.formatted(MANY_ROWS), "--format", format);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out().lines().count()).isGreaterThan(1000);
    assertThat(run.err()).contains("broke before the answer was complete");
  }

  @Test
  void runsStatementsUpToTheFirstThatFails() {
    Run run = sql("SELECT ';' AS a; SELECT nothing; SELECT 3 AS c", "--format=csv");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEqualTo("a\n;\n");
    assertThat(run.err()).contains("nothing");
  }

  @Test
  void pointsAtTheErrorInAQuery() {
    Run run = sql("SELECT raw,\n  colour FROM events");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err().lines()).endsWith("    colour FROM events", "    ^");
  }

  @Test
  void refusesAQueryThatTheLocaleHasGarbled() {
    Run run = sql("SELECT count(*) FROM events WHERE raw LIKE '%caf\ufffd%'");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("LC_ALL=C.UTF-8");
  }

  @Test
  void namesTheFlagThatPointsAtTheWrongPort() throws IOException {
    Stream<String> arguments =
        Stream.of(
            write("lost.log", LOG).toString(),
            "--index=lost",
            "--endpoint=" + server.ingestUrl(),
            "--query-endpoint=" + server.ingestUrl());

    Run run = run("import", arguments);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("Check --query-endpoint");
  }

  @Test
  void refusesToMakeTheIndexOnOneServerAndFillItOnAnother() throws IOException {
    String file = write("split.log", LOG).toString();

    Run ingestAlone =
        run("import", Stream.of(file, "--index=split", "--endpoint=" + server.ingestUrl()));
    Run queryAlone =
        run("import", Stream.of(file, "--index=split", "--query-endpoint=" + server.queryUrl()));

    assertThat(ingestAlone.status()).isEqualTo(2);
    assertThat(ingestAlone.err()).contains("Give --query-endpoint along with --endpoint");
    assertThat(queryAlone.status()).isEqualTo(2);
    assertThat(queryAlone.err()).contains("Give --endpoint along with --query-endpoint");
  }

  @Test
  void leavesTheShapeOfTheIndexToTheFirstFileThatHasRows() throws IOException {
    Path full = write("full.json", "[{\"cents\": 5}, {\"cents\": 7}]");

    Run run = importInto("exports", write("failed.json", "\n"), full.toString());

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("failed.json: 0 rows sent");
    assertThat(csv("SELECT sum(cents) AS n FROM exports")).isEqualTo("n\n12\n");
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private Run importInto(String index, Path file, String... more) {
    Stream<String> arguments =
        Stream.concat(Stream.of("--index=" + index, file.toString()), Stream.of(more));
    return run("import", Stream.concat(addresses(), arguments));
  }

  private Stream<String> addresses() {
    return Stream.of("--endpoint=" + server.ingestUrl(), "--query-endpoint=" + server.queryUrl());
  }

  private String csv(String query) {
    Run run = sql(query, "--format", "csv");
    assertThat(run.err()).isEmpty();
    return run.out();
  }

  private Run sql(String query, String... more) {
    Stream<String> arguments = Stream.of(query, "--endpoint=" + server.queryUrl());
    return run("sql", Stream.concat(arguments, Stream.of(more)));
  }

  private static Run run(String command, Stream<String> arguments) {
    return Commands.attempt(Stream.concat(Stream.of(command), arguments).toList());
  }
}
