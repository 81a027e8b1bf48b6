package org.siglake.client.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimePattern;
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
    assertThat(log.notes()).singleElement().asString().contains("3 rows the time of the import");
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

    assertThat(log.column("host")).containsExactly(host);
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
          ERROR:root:no time                                           ~ ERROR
          2024-03-01 10:00:00 an error occurred                        ~
          2024-03-01 10:00:00 the last run logged no ERROR at all      ~
          ::1 - - [01/Mar/2024:10:00:00 +0000] "GET /ERROR HTTP/1.1"   ~
          """)
  void findsTheLevel(String line, String level) throws IOException {
    assertThat(Converted.of(line).column("level")).containsExactly(level);
  }

  @Test
  void asksForTheFormatOfAnAmbiguousDateAndThenReadsIt() throws IOException {
    String line = "[01/03/2024 10:00:00] up";
    TimeOptions time = new TimeOptions(List.of(), new TimePattern("MM/dd/yyyy HH:mm:ss"));

    assertThatThrownBy(() -> Converted.of(line))
        .hasMessageContaining("--time-format \"MM/dd/yyyy HH:mm:ss\" if it is on 2024-01-03");
    assertThat(Converted.of(BuiltInTables.EVENTS, time, line).column("timestamp"))
        .containsExactly("2024-01-03T09:00:00Z");
    assertThatThrownBy(() -> Converted.of(BuiltInTables.EVENTS, time, "2024-03-01 10:00:00 up"))
        .hasMessageContaining("Check --time-format");
  }

  @Test
  void refusesADayThatDoesNotExist() throws IOException {
    Converted log = Converted.of("2023-02-28 10:00:00 a\n2023-02-29 10:00:00 b");

    assertThat(log.documents()).containsOnlyKeys(1L);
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

    assertThat(Converted.of(index, "2024-03-01T10:00:00Z up").documents().values())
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
