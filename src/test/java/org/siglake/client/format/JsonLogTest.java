package org.siglake.client.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;

class JsonLogTest {
  @Test
  void changesNothingInALineThatLacksNothing() throws IOException {
    String line =
        "{\"timestamp\": 1790000000.123456, \"message\":\"caf\\u00e9\", \"n\":1.10, \"big\":"
            + "9".repeat(2000)
            + ", \"service\":{\"name\":\"cart\"}, \"sourcetype\":\"app\"}";

    assertThat(Converted.of(line).documents()).containsExactly(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"timestamp" : "2024-03-01 10:00:00,5", "n": 1} | timestamp  | 2024-03-01T09:00:00.500Z
          {"@timestamp":"2024-03-01T10:00:00"}            | @timestamp | 2024-03-01T09:00:00Z
          {"time":"2024-03-01T10:00:00-05:00"}            | timestamp  | 2024-03-01T15:00:00Z
          {"time_local":"01/Mar/2024:10:00:00 +0000"}     | timestamp  | 2024-03-01T10:00:00Z
          {"t":{"$date":"2024-03-01T10:00:00Z"}}          | timestamp  | 2024-03-01T10:00:00Z
          {"time":0.25,"ts":1709287200.123456789}         | timestamp  | 2024-03-01T10:00:00.123456789Z
          {"ts":1.709287200123e+09}                       | timestamp  | 2024-03-01T10:00:00.123Z
          {"timestamp":"soon","ts":1709287200}            | timestamp  | soon
          {"timestamp":"soon","ts":1709287200}            | @timestamp | 2024-03-01T10:00:00Z
          {"order":{"time":"2024-03-01T10:00:00Z"}}       | timestamp  |
          """)
  void givesTheServerTheTime(String line, String key, String expected) throws IOException {
    assertThat(Converted.of(line).column(key)).containsExactly(expected);
  }

  @Test
  void keepsTheOriginalLineAsTheTextOfADocumentWithoutAMessage() throws IOException {
    String line = "{\"ts\":\"2024-03-01 10:00:00\", \"log\":{\"level\":\"info\"}}";

    Converted log = Converted.of(line + "\n{ }");

    assertThat(log.column("raw")).containsExactly(line, "{ }");
    assertThat(log.column("source")).containsOnly("app.log");
    assertThat(log.notes()).singleElement().asString().contains("1 row, first on line 2");
  }

  @Test
  void addsOnlyTheTimeForAnotherMapping() throws IOException {
    IndexConfig index = Converted.index("strict", "{\"name\": \"n\", \"type\": \"long\"}");

    assertThat(Converted.of(index, "{\"ts\":1709287200,\"n\":1}").documents())
        .containsExactly("{\"ts\":1709287200,\"n\":1,\"at\":\"2024-03-01T10:00:00Z\"}");
  }

  @Test
  void refusesBrokenLinesAndKeepsTheRest() throws IOException {
    Converted log = Converted.of("{\"n\":\"cut\n{\"n\":2}\n[3]\n{\"n\":4}{\"n\":5}\n{\"n\":6}");

    assertThat(log.lines()).containsExactly(2L, 3L, 5L);
    assertThat(log.refusals()).containsOnlyKeys(1L, 4L);
    assertThat(log.refusals().get(1L)).contains("Not a JSON object", "cut short", "column 10");
  }

  @Test
  void takesTheTimeFromTheGivenKeysAndKeepsTheOneThatItDisplaces() throws IOException {
    TimeOptions time = Converted.time(List.of("at.day", "clock"), "dd/MM/yy HH:mm");
    String line =
        "{\"timestamp\":\"2020-01-01T00:00:00Z\",\"at\":{\"day\":\"01/03/24\"},\"clock\":\"10:00\"}";

    Converted log = Converted.of(BuiltInTables.EVENTS, time, line);

    assertThat(log.column("timestamp")).containsExactly("2024-03-01T09:00:00Z");
    assertThat(log.column("timestamp_2")).containsExactly("2020-01-01T00:00:00Z");
  }

  @Test
  void asksForTheFormatOfAnAmbiguousDate() {
    assertThatThrownBy(() -> Converted.of("{\"time\":\"01/03/2024 10:00\"}"))
        .hasMessageContaining("--date-order dmy if it is on 2024-03-01");
  }

  @Test
  void makesStringsOfPythonsNumbersThatJsonLacks() throws IOException {
    Converted log =
        Converted.of("{\"message\":\"a \\\" NaN\",\"loss\":NaN,\"range\":[-Infinity,Infinity]}");

    assertThat(log.documents().get(0))
        .startsWith(
            "{\"message\":\"a \\\" NaN\",\"loss\":\"NaN\",\"range\":[\"-Infinity\",\"Infinity\"]");
  }

  @Test
  void keepsTextAmongObjectsAndObjectsAmongText() throws IOException {
    String object = "{\"time\":\"2024-03-01T10:00:00Z\",\"message\":\"paid\"}\n";
    String panic = "panic: nil\ngoroutine 7 [running]:\nmain.pay(0x0)\n\t/src/pay.go:7 +0x1d";

    Converted json = Converted.of(object.repeat(5) + panic + "\nrestarted\n" + object);
    Converted text = Converted.of("2024-03-01T09:00:00Z up\n".repeat(2) + object);

    assertThat(json.column("message")).endsWith("paid", panic, "restarted", "paid");
    assertThat(json.column("timestamp")).containsOnly("2024-03-01T10:00:00Z");
    assertThat(text.column("timestamp")).hasSize(3).endsWith("2024-03-01T10:00:00Z");
  }

  @Test
  void takesATextLogThatPrintsObjectsForText() throws IOException {
    String entry = "2024-03-01 10:00:00 request\n{\"n\":1}";

    assertThat(Converted.of(entry).column("message")).containsExactly(entry);
  }
}
