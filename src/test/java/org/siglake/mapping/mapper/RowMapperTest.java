package org.siglake.mapping.mapper;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.MappedRows.Misfits;
import org.siglake.testing.Frames;
import org.siglake.testing.TestServer;
import tools.jackson.databind.node.ObjectNode;

public class RowMapperTest {
  private static final long ARRIVAL_MICROS = Frames.ARRIVAL_NANOS / 1000;

  public record Mapped(List<Map<String, String>> rows, List<String> rejected, Misfits misfits) {
    public Map<String, String> row() {
      assertThat(rows).hasSize(1);
      return rows.get(0);
    }
  }

  private static DocMapping mapping(MappingMode mode, FieldMapping... fields) {
    List<FieldMapping> all = new ArrayList<>(List.of(fields));
    all.add(FieldMapping.required("timestamp", FieldType.DATETIME));
    return new DocMapping(mode, "timestamp", all, List.of(), List.of());
  }

  private static FieldMapping field(String name, FieldType type, String path) {
    return new FieldMapping(name, type, null, false, path);
  }

  public static Mapped map(DocMapping mapping, String... documents) {
    try (BufferAllocator allocator = new RootAllocator();
        MappedRows mapped =
            new RowMapper(mapping, new MappingSettings(false))
                .map(Frames.of(List.of(documents)), allocator)) {
      List<Map<String, String>> rows = new ArrayList<>();
      for (int row = 0; row < mapped.columns().getRowCount(); row++) {
        Map<String, String> values = new HashMap<>();
        for (FieldVector column : mapped.columns().getFieldVectors()) {
          Object value = column.getObject(row);
          values.put(
              column.getName(),
              value instanceof byte[] bytes
                  ? HexFormat.of().formatHex(bytes)
                  : Objects.toString(value, null));
        }
        rows.add(values);
      }
      List<String> rejected =
          mapped.rejections().stream().map(MappedRows.Rejection::document).toList();
      return new Mapped(rows, rejected, mapped.misfits());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LONG     | 200                       | 200
          LONG     | "200"                     | 200
          LONG     | 200.0                     | 200
          LONG     | 2e2                       | 200
          LONG     | 9007199254740993          | 9007199254740993
          LONG     | -9223372036854775808      | -9223372036854775808
          LONG     | 9223372036854775807       | 9223372036854775807
          LONG     | null                      |
          DOUBLE   | 1                         | 1.0
          DOUBLE   | "-2.5e3"                  | -2500.0
          BOOL     | false                     | false
          BOOL     | "true"                    | true
          TEXT     | 7                         | 7
          TEXT     | 1.50                      | 1.50
          TEXT     | "a\\"\\u00e9\\ud83d\\ude00" | a"é😀
          TEXT     | {"a": [1, "}"]}           | {"a": [1, "}"]}
          JSON     | "text"                    | "text"
          JSON     | [1,{"b":null}]            | [1,{"b":null}]
          BYTES    | "AP8="                    | 00ff
          DATETIME | "1970-01-01T00:00:01Z"    | 1000000
          DATETIME | -0.0000001                | -1
          """)
  void convertsWhatLosesNothing(FieldType type, String json, String expected) {
    Mapped mapped =
        map(mapping(MappingMode.DYNAMIC, field("v", type, null)), "{\"v\": " + json + "}");
    assertThat(mapped.row()).containsEntry("v", expected).containsEntry("attributes", null);
    assertThat(mapped.misfits().unconvertedValues()).isZero();
  }

  static Stream<Object[]> unconvertible() {
    return Stream.of(
            "LONG \"n/a\"",
            "LONG 1.5",
            "LONG 9223372036854775808",
            "LONG 18446744073709551615",
            "LONG 1e999",
            "LONG " + "7".repeat(2000),
            "LONG \"007\"",
            "LONG \"\"",
            "LONG true",
            "LONG {\"a\":1}",
            "DOUBLE 1e999",
            "DOUBLE \"NaN\"",
            "DOUBLE \"1d\"",
            "BOOL 1",
            "BYTES \"not*base64\"",
            "BYTES 1234",
            "DATETIME \"soon\"")
        .flatMap(
            example ->
                Stream.of(MappingMode.values())
                    .map(
                        mode -> new Object[] {mode, example.split(" ")[0], example.split(" ")[1]}));
  }

  @ParameterizedTest
  @MethodSource("unconvertible")
  void keepsWhatDoesNotConvertInEveryMode(MappingMode mode, FieldType type, String json) {
    String document = "{\"v\":" + json + "}";
    Mapped mapped = map(mapping(mode, field("v", type, null)), document);
    assertThat(mapped.row()).containsEntry("v", null).containsEntry("attributes", document);
    assertThat(mapped.misfits()).isEqualTo(new Misfits(1, 1, 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"DYNAMIC|{\"x\":1.0}|0", "LENIENT||0", "STRICT|{\"x\":1.0}|1"})
  void modeDecidesWhatBecomesOfUndeclaredFields(MappingMode mode, String attributes, int counted) {
    Mapped mapped = map(mapping(mode), "{\"timestamp\":1,\"x\":1.0}");
    assertThat(mapped.row()).containsEntry("attributes", attributes);
    assertThat(mapped.misfits()).isEqualTo(new Misfits(0, 0, counted));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a":{"b":{"c":"x"}}}                 | x |
          {"a.b":{"c":"x"},"d":{}}              | x | {"d":{}}
          {"a":{"b.c":"x","e":2}}               | x | {"a":{"e":2}}
          {"a":{"b":{"c":"y"}},"a.b.c":"x"}     | x | {"a":{"b":{"c":"y"}}}
          {"a":{"e":1},"a.b":{"c":"x"}}         | x | {"a":{"e":1}}
          {"\\u0061.b.c":"x"}                   | x |
          {"a.b.c":"y","a.b.c":"x"}             | x |
          {"a":{"b":{"c":"y"}},"a":1}           |   | {"a":1}
          {"z":{"k":"a","k":"b"},"ab":{"c":1}}  |   | {"z":{"k":"b"},"ab":{"c":1}}
          """)
  void pathFindsDottedAndNestedKeysAndTheLastOfTwoWins(String document, String value, String rest) {
    assertThat(
            map(mapping(MappingMode.DYNAMIC, field("v", FieldType.TEXT, "a.b.c")), document).row())
        .containsEntry("v", value)
        .containsEntry("attributes", rest);
  }

  @Test
  void lastOfTwoKeysWinsInAWideDocumentToo() {
    String wide =
        IntStream.range(0, 100).mapToObj(i -> "\"k" + i + "\":0").collect(Collectors.joining(","));
    assertThat(map(mapping(MappingMode.DYNAMIC), "{\"z\":1," + wide + ",\"z\":2}").row())
        .containsEntry("attributes", "{" + wide + ",\"z\":2}");
  }

  @Test
  void timeFallsBackToTheShippersKeyAndThenToArrival() {
    Mapped mapped =
        map(
            mapping(MappingMode.LENIENT, field("timestamp_ns", FieldType.LONG, null)),
            "{\"@timestamp\":\"1970-01-01T00:00:02.000000007Z\"}",
            "{\"timestamp\":\"9999-01-01T00:00:00Z\"}",
            "{\"timestamp\":3,\"timestamp_ns\":4}");
    assertThat(mapped.rows())
        .map(
            row ->
                row.get("timestamp") + " " + row.get("timestamp_ns") + " " + row.get("attributes"))
        .containsExactly(
            "2000000 2000000007 null",
            ARRIVAL_MICROS
                + " "
                + Frames.ARRIVAL_NANOS
                + " {\"timestamp\":\"9999-01-01T00:00:00Z\"}",
            "3000000 3000000000 {\"timestamp_ns\":4}");
    assertThat(mapped.misfits().arrivalTimes()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "timestamp":1500000000,"@timestamp":1600000000   | 1600000000 | {"timestamp":1500000000}
          "@timestamp":1600000000,"timestamp":8123.55      | 1600000000 | {"timestamp":8123.55}
          "@timestamp":1600000000,"timestamp":{"a":1}      | 1600000000 | {"timestamp":{"a":1}}
          "@timestamp":1600000000,"timestamp":null         | 1600000000 |
          "@timestamp":"soon","timestamp":1500000000       | 1500000000 | {"@timestamp":"soon"}
          "@timestamp":0,"timestamp":1500000000            | 1500000000 | {"@timestamp":0}
          "timestamp":100000000                            | 100000000  |
          "timestamp":"1970-01-01T00:00:07Z"               | 7          |
          "timestamp":99999999.9                           |            | {"timestamp":99999999.9}
          "timestamp":"8123.55"                            |            | {"timestamp":"8123.55"}
          "timestamp":8.1e3                                |            | {"timestamp":8.1e3}
          "timestamp":-1                                   |            | {"timestamp":-1}
          "timereported":20270105                          |            | {"timereported":20270105}
          """)
  void inTablesShapedLikeEventsTheShippersTimeWinsAndASmallNumberIsNone(
      String members, Long seconds, String attributes) {
    DocMapping events = BuiltInTables.EVENTS.docMapping();
    for (MappingMode mode : MappingMode.values()) {
      Mapped mapped =
          map(
              new DocMapping(mode, "timestamp", events.fieldMappings(), List.of(), List.of()),
              "{\"message\":\"m\"," + members + "}");
      assertThat(mapped.row())
          .containsEntry("timestamp", "" + (seconds == null ? ARRIVAL_MICROS : seconds * 1_000_000))
          .containsEntry("attributes", attributes);
      assertThat(mapped.misfits().strictResidualRows()).isZero();
    }
  }

  @Test
  void inOtherTablesTheDeclaredTimeWinsWhateverItsSize() {
    assertThat(
            map(mapping(MappingMode.DYNAMIC), "{\"@timestamp\":1600000000,\"timestamp\":5}").row())
        .containsEntry("timestamp", "5000000");
  }

  @Test
  void rejectedDocumentLeavesNothingInTheNextRow() {
    DocMapping mapping =
        mapping(
            MappingMode.DYNAMIC,
            field("t", FieldType.TEXT, null),
            FieldMapping.required("n", FieldType.LONG));
    Mapped mapped =
        map(
            mapping,
            "{\"t\":\"left over\"}",
            "{\"n\":1}",
            "{\"t\":\"b\",\"n\":2}",
            "{\"t\":\"c\"}");
    assertThat(mapped.rows()).map(row -> row.get("t")).containsExactly(null, "b");
    assertThat(mapped.rejected()).containsExactly("{\"t\":\"left over\"}", "{\"t\":\"c\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"message":"m","host":"h","service.name":"s"}            | m;h;s;otel:logs;main;null
          {"log":"m","host":{"name":"h"},"service":{"name":"s"}}   | m;h;s;otel:logs;main;null
          {"body":{"text":"m"},"sourcetype":"t","index":"i"}       | m;unknown;otel;t;i;null
          {"raw":"m","source":"s"}                                 | m;unknown;s;otel:logs;main;null
          {"message":"m","log":{"offset":1},"host":{"ip":"::1"}}   | m;unknown;otel;otel:logs;main;{"log":{"offset":1},"host":{"ip":"::1"}}
          {"status":200}                                           | {"status":200};unknown;otel;otel:logs;main;{"status":200}
          """)
  void tablesShapedLikeEventsKnowTheShippersKeys(String document, String expected) {
    Map<String, String> row = map(BuiltInTables.EVENTS.docMapping(), document).row();
    assertThat(
            Stream.of("raw", "host", "source", "sourcetype", "index", "attributes")
                .map(row::get)
                .collect(Collectors.joining(";")))
        .isEqualTo(expected);
  }

  @Property(tries = 300)
  void underDynamicEveryFieldCanBeReadBack(
      @ForAll("documents") Map<String, Object> fields, @ForAll boolean spaced) {
    String json =
        (spaced ? TestServer.JSON.writerWithDefaultPrettyPrinter() : TestServer.JSON.writer())
            .writeValueAsString(fields);
    Map<String, String> row =
        map(
                mapping(
                    MappingMode.DYNAMIC,
                    field("a", FieldType.JSON, null),
                    field("b", FieldType.LONG, null)),
                json)
            .row();

    ObjectNode readBack =
        (ObjectNode) TestServer.JSON.readTree(requireNonNullElse(row.get("attributes"), "{}"));
    for (String column : List.of("a", "b")) {
      if (row.get(column) != null) {
        readBack.set(column, TestServer.JSON.readTree(row.get(column)));
      }
    }
    assertThat(readBack).isEqualTo(TestServer.JSON.readTree(json));
  }

  @Provide
  Arbitrary<Map<String, Object>> documents() {
    Arbitrary<String> keys = Arbitraries.strings().withChars("ab.\"\\é\n").ofMaxLength(2);
    Arbitrary<Object> values =
        Arbitraries.recursive(
            () ->
                Arbitraries.<Object>oneOf(
                    Arbitraries.longs(),
                    Arbitraries.of(true, false, 1.5, -2.5e-300),
                    Arbitraries.strings().withChars("x{}[],:\"\\ \t\0€").ofMaxLength(6)),
            inner ->
                Arbitraries.<Object>oneOf(
                    inner, inner.list().ofMaxSize(3), Arbitraries.maps(keys, inner).ofMaxSize(3)),
            0,
            3);
    return Arbitraries.maps(keys, values).ofMaxSize(6);
  }
}
