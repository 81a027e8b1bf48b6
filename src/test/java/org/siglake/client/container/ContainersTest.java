package org.siglake.client.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.client.format.Converted;

class ContainersTest {
  private static final String T0 = "2024-03-01T10:00:00Z";
  private static final String T1 = "2024-03-01T10:00:01Z";

  static Stream<String> runtimes() {
    return Stream.of(
        "{\"log\":\"%3$s%4$s\",\"stream\":\"%2$s\",\"time\":\"%1$s\"}\n", "%1$s %2$s %5$s %3$s\n");
  }

  @ParameterizedTest
  @MethodSource("runtimes")
  void joinsThePiecesOfEachStreamAndThenItsTraces(String form) throws IOException {
    String file =
        form.formatted(T0, "stdout", "half a ", "", "P")
            + form.formatted(T0, "stderr", "ERROR no till", "\\n", "F")
            + form.formatted(T0, "stdout", "line", "\\r\\n", "F")
            + form.formatted(T0, "stderr", "  at Cart.pay(Cart.java:7)", "\\n", "F")
            + form.formatted(T0, "stdout", "", "\\n", "F")
            + form.formatted(T1, "stdout", "cut o", "", "P");

    Converted log = Converted.of(file);

    assertThat(log.column("message"))
        .containsExactly("half a line", "ERROR no till\n  at Cart.pay(Cart.java:7)", "cut o");
    assertThat(log.column("stream")).containsExactly("stdout", "stderr", "stdout");
    assertThat(log.column("timestamp")).containsExactly(T0, T0, T1);
    assertThat(log.column("level")).containsExactly(null, "ERROR", null);
  }

  @Test
  void readsAnObjectThatARuntimeHasCutInTwo() throws IOException {
    Converted log =
        Converted.of(
            T0 + " stdout P {\"msg\":\"pa\n" + T0 + " stdout F id\",\"stream\":\"own\",\"n\":1}");

    assertThat(log.column("msg")).containsExactly("paid");
    assertThat(log.column("stream")).containsExactly("own");
    assertThat(log.column("timestamp")).containsExactly(T0);
  }

  @Test
  void leavesAloneAShippersCopyOfDockersLines() throws IOException {
    String line = "{\"log\":\"paid\",\"stream\":\"stdout\",\"time\":\"" + T0 + "\"}\n";

    assertThat(Converted.of(line + line).column("log")).containsExactly("paid", "paid");
  }

  @Test
  void keepsTheServicesOfComposeApart() throws IOException {
    Converted log =
        Converted.of(
            """
            Attaching to api-1, till-2, cache
            \033[36mtill-2  | \033[0m2024-03-01T10:00:00Z ERROR jam
            api-1   | {"time":"2024-03-01T10:00:01Z","msg":"up"}
            cache   | ready
            \033[36mtill-2  | \033[0mdrawer is open
            cache   | evicted
            """);

    assertThat(log.column("source")).containsExactly("app.log", "till", "api", "cache", "cache");
    assertThat(log.column("container")).containsExactly(null, "till-2", "api-1", "cache", "cache");
    assertThat(log.column("message").get(1)).contains("jam\n", "drawer is open");
    assertThat(log.column("timestamp")).containsExactly(T0, T0, T1, T1, T1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"Records\":[%s,%s]}",
        "{\n  \"events\": [\n    %s,\n    %s\n  ],\n  \"nextForwardToken\": \"f/1\"\n}",
        "{\"logGroup\":\"a\",\"logEvents\":[%s]}{\"logGroup\":\"b\",\"logEvents\":[%s]}",
        "{\"data\":{\"items\":[%s,%s]},\"page\":1}",
        "{\"timestamp\":\"2025-01-01T00:00:00Z\",\"value\":[%s,%s]}",
        "{\"_index\":\"a\",\"_id\":\"1\",\"_source\":%s}\n{\"_index\":\"a\",\"_id\":\"2\",\"_source\":%s}",
        "[{\"_id\":\"1\",\"_source\":%s},{\"_id\":\"2\",\"_source\":%s}]",
        "{\"took\":1,\"hits\":{\"hits\":[{\"_source\":%s},{\"_source\":%s}]}}"
      })
  void takesRecordsOutOfWhatWrapsThem(String wrapping) throws IOException {
    String record = "{\"eventTime\":\"%s\",\"price\":1.10,\"lines\":[{\"time\":1}]}";

    Converted log = Converted.of(wrapping.formatted(record.formatted(T0), record.formatted(T1)));

    assertThat(log.column("timestamp")).containsExactly(T0, T1);
    assertThat(log.documents()).allMatch(document -> document.contains("\"price\":1.10,"));
  }

  @Test
  void givesRecordsTheTextsBeforeTheirListAndRefusesAnObjectWithoutOne() throws IOException {
    Converted log =
        Converted.of("{\"logGroup\":\"a\",\"logEvents\":[{\"message\":\"x\"}]}\n{\"other\":1}");

    assertThat(log.column("logGroup")).containsExactly("a");
    assertThat(log.refusals().get(2L)).contains("no list at /logEvents");
  }

  @Test
  void leavesWholeARecordThatHasAList() throws IOException {
    String line =
        "{\"events\":[{\"time\":\""
            + T1
            + "\"},{\"time\":\""
            + T1
            + "\"}],\"ts\":\""
            + T0
            + "\"}\n";

    assertThat(Converted.of(line + line).column("timestamp")).containsExactly(T0, T0);
    assertThat(
            Converted.of(line.replace("events", "payments").replace("ts\":\"", "created_at\":\""))
                .documents())
        .hasSize(1);
  }

  @Test
  void passesMidnightInAW3cLogWithoutDates() throws IOException {
    Converted log =
        Converted.of("#Date: 2024-02-29 23:59:00\n#Fields: time n\n23:59:50 1\n09:00:00 2");

    assertThat(log.column("timestamp")).endsWith("2024-03-01T09:00:00Z");
  }

  @Test
  void readsTheCollectorsFilesAsOtlpWouldStoreThem() throws IOException {
    Converted log =
        Converted.of(
            """
            {"resourceSpans":[{"scopeSpans":[]}]}
            {"resourceLogs":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"till"}},
              {"key":"n","value":{"intValue":"1"}}]},"scopeLogs":[{"scope":{"name":"pay"},"logRecords":[
              {"timeUnixNano":"1709287200000000001","traceId":"0af7","severityNumber":17,"body":{"stringValue":"jam"},
               "attributes":[{"key":"n","value":{"intValue":"9007199254740993"}},{"key":"message","value":{"boolValue":true}}]},
              {"timeUnixNano":"0","observedTimeUnixNano":"1709287201000000000","traceId":"",
               "body":{"kvlistValue":{"values":[{"key":"a","value":{"arrayValue":{"values":[{"doubleValue":0.5}]}}}]}}}]}]}]}
            """);

    assertThat(log.column("timestamp")).containsExactly("2024-03-01T10:00:00.000000001Z", T1);
    assertThat(log.column("message")).containsExactly("jam", "{\"a\":[0.5]}");
    assertThat(log.column("n")).containsExactly("9007199254740993", "1");
    assertThat(log.column("trace_id")).containsExactly("0af7", null);
    assertThat(log.column("attributes.message")).containsExactly("true", null);
    assertThat(log.column("service.name")).containsOnly("till");
    assertThat(log.refusals()).containsOnlyKeys(1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", "\t"})
  void namesW3cValuesByTheLatestFieldsAndTakesTheirTimeForUtc(String gap) throws IOException {
    String file =
        "#Version: 1.0\n#Fields: date time cs-uri-stem sc-status\n"
            + "2024-03-01 10:00:00 /a 200\n".replace(" ", gap)
            + "#Date: 2024-03-01 00:00:00\n#Fields: time sc-status cs-uri-stem cs(User-Agent)\n"
            + String.join(gap, "10:00:01", "-", "/b", "\"a \"\"b\"\"\"");

    Converted log = Converted.of(file);

    assertThat(log.column("timestamp")).containsExactly(T0, T1);
    assertThat(log.column("cs-uri-stem")).containsExactly("/a", "/b");
    assertThat(log.column("sc-status")).containsExactly("200", null);
    assertThat(log.column("cs(User-Agent)")).containsExactly(null, "a \"b\"");
  }
}
