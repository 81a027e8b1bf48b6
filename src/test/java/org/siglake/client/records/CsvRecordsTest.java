package org.siglake.client.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRecordsTest {
  private static final String CLEAN =
      """
      time,status,ms,zip,message
      2024-03-01 10:00:00,200,1234.5,01234,"Café, ""7""\"
      2024-03-15 11:30:00,500,0.25,75001,paid
      """;
  private static final List<String> DOCUMENTS =
      List.of(
          "{\"timestamp\":\"2024-03-01T10:00:00Z\",\"status\":200,\"ms\":1234.5,\"zip\":\"01234\",\"message\":\"Café, \\\"7\\\"\"}",
          "{\"timestamp\":\"2024-03-15T11:30:00Z\",\"status\":500,\"ms\":0.25,\"zip\":\"75001\",\"message\":\"paid\"}");

  static Stream<String> savedForms() {
    String semicolons = CLEAN.replaceAll(",(?! )", ";");
    return Stream.of(
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").strip(),
        CLEAN.replace("\n", "\r"),
        CLEAN.replaceAll(",(?! )", "\t"),
        CLEAN.replaceAll(",(?! )", " | "),
        "sep=#\n" + CLEAN.replaceAll(",(?! )", "#"),
        semicolons.replace("1234.5", "1.234,5").replace("0.25", "0,25"),
        semicolons.replace("1234.5", "1\u00a0234,5").replace("0.25", "0,25"),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        "Report for March,,,,\n,,,,\n" + CLEAN + ",,,,\n\n",
        "Exported,2024-04-01\n# By: shop\n" + CLEAN,
        "When,,Values,Place,\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("message\n", "message\nUTC,,(ms),,\n"),
        CLEAN.replace("message\n", "message\n,-,-,,\n"),
        CLEAN + "Total,700,1234.75,,\n",
        CLEAN.replace("\n2024-03-15", "\n,Subtotal,1234.5,,\n2024-03-15"),
        CLEAN.replace("\n2024-03-15", "\n  \n\ufefftime,status,ms,zip,message\n2024-03-15"),
        CLEAN.replaceAll("2024-03-(\\d+)", "$1/03/2024"),
        CLEAN.replaceAll("2024-03-0?(\\d+) (\\d+:\\d+):00", "3/$1/24 $2 AM"),
        CLEAN.replaceAll("2024-03-(\\d+)", "$1.03.2024"),
        CLEAN.replace("time,", "date,time,").replaceAll("(-\\d\\d) ", "$1,"));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void readsEachSavedFormAsTheCleanOne(String csv) throws IOException {
    Imported file = Imported.of(csv);

    assertThat(file.fields()).isEqualTo("status long, ms double, zip text, message text");
    assertThat(file.documents).isEqualTo(DOCUMENTS);
    assertThat(CsvRecords.recognises("stdin", csv, Imported.NO_FLAGS)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "windows-1252"})
  void readsOtherEncodings(String encoding) throws IOException {
    assertThat(
            Imported.of(CLEAN.getBytes(encoding), Imported.NO_TIME_FLAGS, Imported.NO_FLAGS)
                .documents)
        .isEqualTo(DOCUMENTS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Hello, world\n2024-03-01 10:00:00,120 INFO up\n2024-03-01 10:00:01,120 INFO up",
        "2024-03-01 10:00:00|INFO|up\n2024-03-01 10:00:01|INFO|down",
        "one, two, three\nfour, five, six",
        "Mar  1 10:00:00 db1 su: a, b, c\nMar  1 10:00:01 db1 su: 1, 2, 3"
      })
  void doesNotTakeALogWithSeparatorsForATable(String log) {
    assertThat(CsvRecords.recognises("app.log", log, Imported.NO_FLAGS)).isFalse();
  }

  @Test
  void saysThatItSkippedUnitsAndTotalsAndKeepsRowsThatOnlyLookSo() throws IOException {
    Imported summed = Imported.of("shop,weight\n,kg\nnorth,5\nsouth,6\nTotal,11");
    Imported plain =
        Imported.of(
            "kind,at,n\nall,n/a,-\ntotal,2024-03-01,5\nfree,2024-03-01,6\nused,2024-03-02,7\ntotal,2024-03-02,8");

    assertThat(summed.column("shop")).containsExactly("north", "south");
    assertThat(summed.notes).contains("Skipped units or totals in 2 rows, first on line 2.");
    assertThat(plain.documents).hasSize(5);
  }

  @Test
  void givesEachOddHeadingANameOfItsOwn() throws IOException {
    Imported file =
        Imported.of(
            "Durée (ms),a,A,a,a_2,,状态,attributes,2xx,timestamp\n1,2,3,4,5,6,7,8,9,2024-03-01");

    assertThat(file.fields().replace(" long", ""))
        .isEqualTo("duree_ms, a, a_3, a_4, a_2, column_6, column_7, attributes_2, _2xx");
    assertThat(file.documents.get(0))
        .endsWith(
            "\"Durée (ms)\":1,\"a\":2,\"A\":3,\"a_4\":4,\"a_2\":5,\"column_6\":6,\"状态\":7,\"attributes\":8,\"2xx\":9}");
  }

  @Test
  void keepsEveryValueOfRaggedRowsAndCountsLinesAsAnEditorDoes() throws IOException {
    Imported file = Imported.of("n,text,more\n1,\"a\n\nb\",x\n2,c\n3,d,y,extra\n4,e,z");

    assertThat(file.column("text")).containsExactly("a\n\nb", "c", "d", "e");
    assertThat(file.column("column_4")).containsExactly(null, null, "extra", null);
    assertThat(String.join("\n", file.notes))
        .contains("fewer fields than the header has in 1 row, first on line 5")
        .contains("more fields than the header has in 1 row, first on line 6");
  }

  @Test
  void namesTheLineOfAQuoteThatWouldSwallowOtherRows() {
    assertThatThrownBy(() -> Imported.of("n,text\n1,a\n2,\"open\n3,\"b\"\n"))
        .hasMessageContaining("line 3")
        .hasMessageContaining("quote");
  }

  @Test
  void asksWhichLineIsTheHeaderIfNoneLooksLikeOne() throws IOException {
    String csv = "shop,2023,2024\nnorth,5,6";

    assertThatThrownBy(() -> Imported.of(csv)).hasMessageContaining("--header-line");
    assertThat(Imported.of(csv, new RecordOptions(null, 1, null, false)).fields())
        .isEqualTo("shop text, _2023 long, _2024 long");
    assertThat(Imported.of(csv, new RecordOptions(null, 0, null, false)).column("column_1"))
        .containsExactly("shop", "north");
  }

  @Property(tries = 60)
  void returnsWhateverTextWasWritten(@ForAll("texts") @Size(min = 1, max = 8) List<String> texts)
      throws IOException {
    for (char separator : ",;\t|".toCharArray()) {
      CSVFormat format = CSVFormat.RFC4180.builder().setDelimiter(separator).get();
      StringBuilder csv = new StringBuilder();
      format.printRecord(csv, "n", "text", "ok");
      for (String text : texts) {
        format.printRecord(csv, 7, text, true);
      }

      assertThat(Imported.of(csv.toString()).column("text")).isEqualTo(texts);
    }
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.strings()
        .withChars("aé订,;|\t\"\r\n \\=")
        .ofMinLength(1)
        .ofMaxLength(12)
        .list();
  }
}
