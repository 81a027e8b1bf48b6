package org.siglake.client.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.client.time.TimePattern;

/** The types and the times that are told from the values of a file. */
class InferenceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 / -2 / 9223372036854775807         | long
          1 / n/a / #DIV/0!                    | long
          1 / 2.5 / 1E+03                      | double
          1 / １２．５                         | double
          1 / 007                              | text
          1 / +33612345678                     | text
          1 / 9223372036854775808              | text
          0.5 / 9007199254740993               | text
          0.12345678901234567891 / 1           | text
          192.168.100.101 / 10.200.100.101     | text
          1.2.3 / 1.10.12                      | text
          1 / one                              | text
          TRUE / false                         | bool
          2024-03-01 / 2024-03-02T10:00:00Z    | datetime
          01/03/2024 / 02/03/2024              | text
          """)
  void choosesTheTypeThatLosesNothing(String values, String type) throws IOException {
    String csv = "timestamp,v\n2024-03-01 10:00," + values.replace(" / ", "\n2024-03-01 10:00,");

    assertThat(Imported.of(csv).fields()).isEqualTo("v " + type);
  }

  @Test
  void letsTheLastRowDecideToo() throws IOException {
    Imported file = Imported.of("a,b,c\n" + "1,2,3\n".repeat(5000) + "1.5,002,unknown\n");

    assertThat(file.fields()).isEqualTo("a double, b text, c long");
    assertThat(file.documents.get(5000)).endsWith("\"a\":1.5,\"b\":\"002\",\"c\":\"unknown\"}");
    assertThat(file.notes)
        .contains(
            "\"c\" is not a long in 1 row, first on line 5002. Such values are kept in attributes.");
  }

  @Test
  void asksAboutANumberThatNoOtherValueExplains() throws IOException {
    String csv = "name;bytes\na;1.234";

    assertThatThrownBy(() -> Imported.of(csv))
        .hasMessage(
            "1.234 in \"bytes\" can be read in two ways. Give --decimal point or --decimal comma.");
    assertThat(
            Imported.of(csv, new RecordOptions(null, null, NumberStyle.COMMA, false))
                .column("bytes"))
        .containsExactly("1234");
    assertThat(Imported.of("ms;bytes\n0,5;1.234").column("bytes")).containsExactly("1234");
    assertThat(Imported.of("name,bytes\na,1.234").column("bytes")).containsExactly("1.234");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          at,n / 01/03/2024 10:00,1            | dmy if it is on 2024-03-01, or --date-order mdy if it is on 2024-01-03
          at,n / 15/03/24 1:00 PM,1            | ymd if it is on 2015-03-24, or
          at,n / 13/01/2024,1 / 01/13/2024,2   | Some have the day first and some the month
          Date,Time / 081109,203615            | --date-order ymd if it is on 2008-11-09
          start,end / 2024-03-01,2024-03-02    | The time could be in "start", "end". Choose with --time-field.
          time,n / 45352.5,1                   | --time-format excel
          time,n / noon,1                      | "noon" is in no known format
          """)
  void namesTheFlagForATimeThatIsInDoubt(String rows, String advice) {
    assertThatThrownBy(() -> Imported.of(rows.replace(" / ", "\n"))).hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Date,Time / 081109,203615            | Date,Time | yyMMdd HHmmss        | 2008-11-09T20:36:15Z
          Date,Time / 081109,203615            |           | yyMMdd HHmmss        | 2008-11-09T20:36:15Z
          Date,Time / 20081109,203615          |           |                      | 2008-11-09T20:36:15Z
          at,n / 1/3/99 9:05,1                 |           | dd/MM/yy HH:mm       | 1999-03-01T09:05:00Z
          at,n / 01/03/2024 1:05:00.25 pm,1    |           | %m/%d/%Y %I:%M:%S.%f %p | 2024-01-03T13:05:00.250Z
          at,n / 01-03-2024 10:00 +0100,1      |           | %d-%m-%Y %H:%M %z    | 2024-03-01T09:00:00Z
          at,n / 45352.5,1                     |           | excel                | 2024-03-01T12:00:00Z
          at,n / 03/03/2024,1                  |           |                      | 2024-03-03T00:00:00Z
          start,End At / 2024-03-01,2024-03-02 | end_at    |                      | 2024-03-02T00:00:00Z
          id,ts / 1709287201,1709287200123     |           |                      | 2024-03-01T10:00:00.123Z
          m,d,t,n / Dec,10,06:55:46,1          | m,d,t     |                      | 2024-12-10T06:55:46Z
          Date,Time,Half / 2024-03-01,2:05,PM  |           |                      | 2024-03-01T14:05:00Z
          day,duration / 2024-03-01,03:25      |           |                      | 2024-03-01T00:00:00Z
          name,response_time / a,12             |           |                      | 2025-06-01T00:00:00Z
          """)
  void findsTheTime(String rows, String fields, String format, String expected) throws IOException {
    assertThat(Imported.of(rows.replace(" / ", "\n"), fields, format).column("timestamp"))
        .containsExactly(expected);
  }

  @Test
  void keepsARowWhoseTimeCannotBeReadAndSaysSo() throws IOException {
    Imported file =
        Imported.of("at,n\n28/02/2023,1\n27/02/2023,1\n30/02/2023,2", "at", "dd/MM/yyyy");

    assertThat(file.documents.get(2))
        .isEqualTo("{\"timestamp\":\"" + Imported.NOW + "\",\"at\":\"30/02/2023\",\"n\":2}");
    assertThat(file.notes)
        .anyMatch(note -> note.startsWith("Found no time in 1 row, first on line 4"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"YYYY-MM-DD", "yyyy-mm-dd", "yyyy-MM-dd hh:mm", "HH:mm", "%Q", "", "{"})
  void refusesAFormatThatWouldMisreadTimes(String format) {
    assertThatThrownBy(() -> new TimePattern(format)).isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[%s,%s]", "// Export\n[\n  %s,\n  %s,\n]\n", "[%s]\n[%s]", "%s\n%s"})
  void readsJsonInEachLayout(String layout) throws IOException {
    String first =
        "{\n \"time\":\"2024-03-01T10:00:00Z\",\"http\":{\"statusCode\":200},\"zip\":\"75001\",\"ms\":NaN}";
    String second =
        "{\"time\":1709287201,\"id\":9007199254740993,\"ms\":1.10,\"tags\":[1.10,{\"a\":null}]}";

    Imported file = Imported.of(layout.formatted(first, second));

    assertThat(file.fields())
        .isEqualTo("http_statuscode long, zip text, ms double, id long, tags json");
    assertThat(file.documents)
        .containsExactly(
            "{\"timestamp\":\"2024-03-01T10:00:00Z\",\"time\":\"2024-03-01T10:00:00Z\",\"http.statusCode\":200,\"zip\":\"75001\",\"ms\":\"NaN\"}",
            "{\"timestamp\":\"2024-03-01T10:00:01Z\",\"time\":1709287201,\"id\":9007199254740993,\"ms\":1.10,\"tags\":[1.10,{\"a\":null}]}");
  }

  @Test
  void readsAnArrayOnOneLineThatIsLongerThanAnyRowMayBe() throws IOException {
    String item = "{\"text\":\"" + "é".repeat(1 << 20) + "\"},";

    assertThat(Imported.of("[" + item.repeat(17) + "]").documents).hasSize(17);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{"n":1}, / {"n":             | not valid on line 2: it is cut short
          ```json / [{"n":1}] / ```     | not valid on line 1
          [{"n":1}, / 2]                | The item on line 2 is not a JSON object
          """)
  void refusesJsonThatIsNotAListOfObjects(String json, String reason) {
    assertThatThrownBy(() -> Imported.of(json.replace(" / ", "\n"))).hasMessageContaining(reason);
  }
}
