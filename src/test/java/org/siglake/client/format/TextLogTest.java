package org.siglake.client.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;

class TextLogTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        java.lang.IllegalStateException: token expired at 2020-01-01 00:00:00
        \tat org.example.Cart.pay(Cart.java:7)
        Caused by: java.io.IOException: "closed"
        \t... 3 more""",
        """
        Traceback (most recent call last):
          File "cart.py", line 7, in pay
            2020-01-01 00:00:00
        KeyError: 'total'""",
        """
        goroutine 1 [running]:
        main.pay(0x0)
        \t/src/cart/main.go:7 +0x1d"""
      })
  void keepsAStackTraceWithItsFirstLine(String trace) throws IOException {
    String failure = "2024-03-01 10:00:00 ERROR failed\n" + trace;

    Converted log = Converted.of(failure + "\n2024-03-01 10:00:01 INFO next");

    assertThat(log.column("message")).containsExactly(failure, "2024-03-01 10:00:01 INFO next");
    assertThat(log.column("timestamp"))
        .containsExactly("2024-03-01T09:00:00Z", "2024-03-01T09:00:01Z");
    assertThat(log.notes()).singleElement().asString().startsWith("Joined");
  }

  @Test
  void makesARowOfEachLineOfAFileWithoutTimesAndKeepsTheirOrder() throws IOException {
    Converted log = Converted.of("one\n  two\nthree");

    assertThat(log.column("message")).containsExactly("one", "  two", "three");
    assertThat(log.column("timestamp").stream().map(Instant::parse))
        .startsWith(Converted.NOW)
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(log.notes()).singleElement().asString().contains("3 rows", "the time of the import");
  }

  @Test
  void doesNotFoldAFileIntoItsOnlyLineWithATime() throws IOException {
    Converted log = Converted.of("2024-03-01T10:00:00Z build\n" + "compiling\n".repeat(50));

    assertThat(log.column("timestamp")).hasSize(51).containsOnly("2024-03-01T10:00:00Z");
  }

  @Test
  void givesABannerTheTimeOfTheFirstLineThatHasOne() throws IOException {
    Converted log = Converted.of("Cart 1.0\n========\n2024-03-01T10:00:00Z started");

    assertThat(log.column("timestamp")).hasSize(3).containsOnly("2024-03-01T10:00:00Z");
  }

  @Test
  void splitsARowThatWouldGrowWithoutEnd() throws IOException {
    String text = "2024-03-01T10:00:00Z dump" + ("\n " + "x".repeat(300_000)).repeat(5);

    List<String> rows = Converted.of(text).column("message");

    assertThat(rows).hasSize(2);
    assertThat(String.join("\n", rows)).isEqualTo(text);
  }

  @Test
  void findsTimesBehindAPrefixThatMostLinesHave() throws IOException {
    Converted log =
        Converted.of("web-1  | 2024-03-01T10:00:00Z up\ncache-1 | 1:M 01 Mar 2024 11:00:01.5 * up");

    assertThat(log.column("timestamp"))
        .containsExactly("2024-03-01T10:00:00Z", "2024-03-01T10:00:01.500Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Mar  1 10:00:00 db1 kernel: out of memory                    | db1     | syslog
          2024-03-01T10:00:00+01:00 db1.example cron[7]: ran           | db1.example | syslog
          <34>1 2024-03-01T10:00:00Z db1 su - - - failed               | db1     | syslog
          2024-03-01T10:00:00Z INFO worker[7]: ran                     | unknown | text
          2024/03/01 10:00:00 request failed: timeout                  | unknown | text
          ::1 - - [01/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5  | unknown | access
          """)
  void labelsARow(String line, String host, String sourcetype) throws IOException {
    Converted log = Converted.of(line);

    assertThat(log.column("host")).containsExactly(host.equals("unknown") ? null : host);
    assertThat(log.column("sourcetype")).containsExactly(sourcetype);
    assertThat(log.column("source")).containsExactly("app.log");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          2024-03-01 10:00:00,120 INFO ERROR is a word                 ~ INFO
          2024-03-01 10:00:00,120 - cart - WARNING - low               ~ WARN
          2024-03-01 10:00:00.120 [main] DEBUG o.e.Cart - paid         ~ DEBUG
          2024-03-01 10:00:00|FATAL|cart                               ~ FATAL
          [Fri Mar 01 10:00:00 2024] [core:error] [pid 7] denied       ~ ERROR
          [2024-03-01T10:00:00,120][WARN ][o.e.Node] slow              ~ WARN
          time="2024-03-01T10:00:00Z" level=info msg="an error"        ~ INFO
          Mar  1 10:00:00 db1 sshd[7]: error: no route                 ~ ERROR
          <34>1 2024-03-01T10:00:00Z db1 su - - - failed               ~ CRITICAL
          W0301 10:00:00.500000 7 cart.go:7] low                       ~ WARN
          [2024-03-01 10:00:00] staging.WARNING: low                   ~ WARN
          [2024-03-01 10:00:00 +01:00 FTL] gone                        ~ FATAL
          [10:00:00 VRB] seen                                          ~ VERBOSE
          2024-03-01 10:00:00.120 +01:00 [Information] up              ~ INFO
          fail: Shop.Cart[0]                                           ~ ERROR
          2024-03-01 10:00:00 dbug: Shop.Cart[0] seen                  ~ DEBUG
          2024-03-01T10:00:00.120Z\tdpanic\tcart/pay.go:7\tnil        ~ DPANIC
          2024-03-01 10:00:00 [config] INFO read                       ~ INFO
          ts=2024-03-01T10:00:00Z caller=a.go:7 msg="b c" level=warn   ~ WARN
          E, [2024-03-01T10:00:00.5 #7] ERROR -- : lost                ~ ERROR
          2024-03-01 10:00:00,120 - alert - INFO - sent                ~ INFO
          [2024-03-01 10:00:00] eu-test.ERROR: lost                    ~ ERROR
          2024-03-01 10:00:00 got ERROR 7                               ~
          2024-03-01 10:00:00 user pressed [ERROR]                     ~
          ERROR:root:no time                                            ~ ERROR
          2024-03-01 10:00:00 an error occurred                        ~
          2024-03-01 10:00:00 the last run logged no ERROR at all      ~
          ::1 - - [01/Mar/2024:10:00:00 +0000] "GET /ERROR HTTP/1.1"   ~
          """)
  void findsTheLevel(String line, String level) throws IOException {
    assertThat(Converted.of(line).column("level")).containsExactly(level);
  }

  @Test
  void takesTheLevelFromThePlaceThatTheFileHasForIt() throws IOException {
    String behindAThread = "2024-03-01 10:00:00 main INFO up\n2024-03-01 10:00:01 pool WARN slow\n";
    String small = "2024-03-01 10:00:00 info saw ERROR 7\n2024-03-01 10:00:01 warn slow\n";
    String none =
        "2024-03-01 10:00:00 up\n2024-03-01 10:00:01 error rate is 0\n2024-03-01 10:00:02 no WARN";

    assertThat(Converted.of(behindAThread).column("level")).containsExactly("INFO", "WARN");
    assertThat(Converted.of(small).column("level")).containsExactly("INFO", "WARN");
    assertThat(Converted.of(none).column("level")).containsOnlyNulls();
  }

  @Test
  void readsTheEntriesOfJavaUtilLoggingAndOfDotNet() throws IOException {
    Converted java =
        Converted.of("Mar 1, 2024 2:00:00\u202fPM org.example.Cart pay\nSEVERE: an INFO was lost");
    Converted dotNet =
        Converted.of("warn: Shop.Cart[0]\n      low\ninfo: Shop.Cart[0]\n      paid");

    assertThat(java.column("level")).containsExactly("SEVERE");
    assertThat(java.column("timestamp")).containsExactly("2024-03-01T13:00:00Z");
    assertThat(dotNet.column("level")).containsExactly("WARN", "INFO");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#%d /srv/Cart.php(7): pay()",
        "app/cart.rb:%d:in 'pay'",
        "at org.example.Cart.pay(Cart.java:%d)",
        "frame %d"
      })
  void keepsATraceOfAnyLengthInOneRow(String frame) throws IOException {
    String trace =
        IntStream.range(0, 3000).mapToObj(frame::formatted).collect(Collectors.joining("\n"));

    Converted log =
        Converted.of(
            "2024-03-01 10:00:00 ERROR failed\n" + trace + "\n2024-03-01 10:00:01 INFO next");

    assertThat(log.lines()).containsExactly(1L, 3002L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Time: %s\n# Query_time: 3\nSELECT 1;\n",
        "commit 4f2a\nAuthor: cart\nDate:   %s\n\n    Pay\n",
        "--------\nAt the till\n%s paid\nand left\n",
        "Started GET \"/\" for ::1 at %s\nProcessing by Cart\nCompleted 200 OK\n",
        "\033[2m%s\033[0m \033[32mINFO\033[0m paid\n",
        "type=CWD msg=audit(%s:47): cwd=/srv\n"
      })
  void findsTheTimeWithinAnEntry(String entry) throws IOException {
    Converted log = Converted.of(entry.formatted("1709287200.5") + entry.formatted("1709287201.5"));

    assertThat(log.column("timestamp"))
        .containsExactly("2024-03-01T10:00:00.500Z", "2024-03-01T10:00:01.500Z");
    assertThat(log.column("message").get(1))
        .isEqualTo(entry.formatted("1709287201.5").replace("\n\n", "\n").stripTrailing());
  }

  @Test
  void choosesTheOrderOfADateByALineFarPastTheFirstThousand() throws IOException {
    Converted log =
        Converted.of("01/03/2024 10:00:00 up\n".repeat(1500) + "13/03/2024 10:00:00 down");

    assertThat(log.column("timestamp").get(0)).isEqualTo("2024-03-01T09:00:00Z");
    assertThat(log.notes()).singleElement().asString().contains("dmy", "--date-order");
  }

  @Test
  void startsARowAtATimeInAnotherPlaceOrLanguageButNotAtOneThatAnEntryQuotes() throws IOException {
    Converted log =
        Converted.of(
            "Sep 30 10:00:00 order\n"
                + "Created date: 2019-01-01 10:00:00\n".repeat(4)
                + "Okt 01 10:00:00 paid\n[main] Oct  2 10:00:00 sent");

    assertThat(log.lines()).containsExactly(1L, 6L, 7L);
    assertThat(log.column("timestamp")).endsWith("2024-10-02T08:00:00Z");
    assertThat(log.notes())
        .anyMatch(note -> note.contains("first on line 6") && note.contains("--time-format"));
  }

  @Test
  void findsTheClientBehindProxiesAVirtualHostAndAUsersFullName() throws IOException {
    String rest = " [01/Mar/2024:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n";

    Converted log =
        Converted.of(
            "::1, ::2, ::3 - -" + rest + "shop:443 ::1 - -" + rest + "::1 - till one" + rest);

    assertThat(log.column("client_ip")).containsExactly("::1", "::1", "::1");
    assertThat(log.column("vhost")).containsExactly(null, "shop:443", null);
    assertThat(log.column("user")).containsExactly(null, null, "till one");
  }

  @Test
  void refusesALineThatWasAppendedInUtf16() throws IOException {
    Converted log = Converted.of("plain text\n".repeat(60) + "appended".replaceAll(".", "$0\0"));

    assertThat(log.refusals().get(61L)).contains("UTF-16");
  }

  @Test
  void givesAccessLogsAndLogfmtTheirFields() throws IOException {
    Converted access =
        Converted.of(
            "::1 - ann [01/Mar/2024:10:00:00 +0000] \"GET /a?b=1 HTTP/2.0\" 404 - \"-\" \"curl/8 (x)\"");
    Converted logfmt =
        Converted.of(
            "2024-03-01T10:00:00Z INFO msg=\"a \\\"b\\\"\" ms=1.50 zip=007 host=db1 timestamp=0 source=a.go");

    assertThat(access.documents().get(0))
        .endsWith(
            "\"client_ip\":\"::1\",\"user\":\"ann\",\"method\":\"GET\",\"path\":\"/a?b=1\",\"protocol\":\"HTTP/2.0\",\"status\":404,\"user_agent\":\"curl/8 (x)\"}");
    assertThat(logfmt.documents().get(0))
        .endsWith(
            "\"level\":\"INFO\",\"host\":\"db1\",\"msg\":\"a \\\"b\\\"\",\"ms\":1.50,\"zip\":\"007\"}");
    assertThat(Converted.of("2024-03-01T10:00:00Z set a=1 b=2").column("a")).containsOnlyNulls();
  }

  @Test
  void asksForTheFormatOfAnAmbiguousDateAndThenReadsIt() throws IOException {
    String line = "[01/03/2024 10:00:00] up";
    TimeOptions time = Converted.time(List.of(), "MM/dd/yyyy HH:mm:ss");

    assertThatThrownBy(() -> Converted.of(line))
        .hasMessageContaining("--date-order mdy if it is on 2024-01-03");
    assertThat(Converted.of(BuiltInTables.EVENTS, time, line).column("timestamp"))
        .containsExactly("2024-01-03T09:00:00Z");
    assertThatThrownBy(() -> Converted.of(BuiltInTables.EVENTS, time, "2024-03-01 10:00:00 up"))
        .hasMessageContaining("Check --time-format");
  }

  @Test
  void refusesADayThatDoesNotExist() throws IOException {
    Converted log = Converted.of("2023-02-28 10:00:00 a\n2023-02-29 10:00:00 b");

    assertThat(log.lines()).containsExactly(1L);
    assertThat(log.refusals().get(2L)).contains("February 29", "2023");
  }

  @Test
  void putsTheTimeAndTheTextWhereAnotherMappingWantsThem() throws IOException {
    IndexConfig index =
        Converted.index(
            "strict",
            """
            {"name": "level", "type": "text", "tokenizer": "raw"},
            {"name": "text", "type": "text", "path": "event.original"}""");

    assertThat(Converted.of(index, "2024-03-01T10:00:00Z up").documents())
        .containsExactly(
            "{\"at\":\"2024-03-01T10:00:00Z\",\"event.original\":\"2024-03-01T10:00:00Z up\"}");
  }

  @Test
  void refusesAnIndexThatWouldNotKeepTheLines() {
    IndexConfig dropsText = Converted.index("lenient", "{\"name\": \"n\", \"type\": \"long\"}");
    IndexConfig needsMore =
        Converted.index("dynamic", "{\"name\": \"n\", \"type\": \"long\", \"required\": true}");

    assertThatThrownBy(() -> Converted.of(dropsText, "up")).hasMessageContaining("no text field");
    assertThatThrownBy(() -> Converted.of(needsMore, "up"))
        .hasMessageContaining("requires the field \"n\"");
  }
}
