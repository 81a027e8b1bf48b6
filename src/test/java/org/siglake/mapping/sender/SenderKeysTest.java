package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.mapping.mapper.RowMapperTest.map;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.json.PathTable;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.MappingMode;
import org.siglake.testing.Frames;
import org.siglake.testing.TestServer;

class SenderKeysTest {
  private static final DocMapping EVENTS = BuiltInTables.EVENTS.docMapping();

  private static DocMapping eventsWith(FieldMapping field) {
    List<FieldMapping> fields =
        Stream.concat(EVENTS.fieldMappings().stream(), Stream.of(field)).toList();
    return new DocMapping(MappingMode.DYNAMIC, "timestamp", fields, List.of(), List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"name":"Ada","hostname":"h"}                   | source | otel
          {"name":"cart","hostname":"h","pid":1}          | source | cart
          {"service":"","app":7,"logger":"pay"}           | source | pay
          {"container_name":"/cart"}                      | source | cart
          {"hostname":{"short":"h"},"HOST":null}          | host   | unknown
          {"hostname":"pod","kubernetes":{"host":"node"}} | host   | node
          {"event":"paid"}                                | raw    | paid
          {"event":{"id":1},"msg":""}                     | raw    | {"event":{"id":1},"msg":""}
          {"MESSAGE":["a","b"]}                           | raw    | {"MESSAGE":["a","b"]}
          {"MESSAGE":[97,256]}                            | raw    | {"MESSAGE":[97,256]}
          {"MESSAGE":[97,255]}                            | raw    | a\uFFFD
          {"@mt":"{@A} {B,4:x} {{A}} {C} {","A":"a","B":[1]} | raw | a [1] {A} {C} {
          {"a":"caf\\u00e9\\tb\\u0022c\\\\d"}             | raw    | {"a":"café\tb\\"c\\\\d"}
          """)
  void aKeyThatMayMeanSomethingElseStaysAndCountsOnlyWithAFittingValue(
      String document, String column, String value) {
    assertThat(map(EVENTS, document).row())
        .containsEntry(column, value)
        .containsEntry("attributes", document);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"time":1600000000123}                   | 2020-09-13T12:26:40.123Z
          {"time":"2020-09-13 12:26:40"}           | 2020-09-13T12:26:40Z
          {"time":250,"ts":1600000000.1234567891}  | 2020-09-13T12:26:40.123456789Z
          {"ts":1.6e9}                             | 2020-09-13T12:26:40Z
          {"time":250000000}                       |
          {"time":4200000000}                      |
          {"time":"12ms"}                          |
          {"date":"1990-05-01"}                    |
          """)
  void aDurationOrADayIsNotTheTime(String document, Instant time) {
    long nanos = time == null ? Frames.ARRIVAL_NANOS : EventTime.toNanos(time);
    assertThat(map(EVENTS, document).row())
        .containsEntry("timestamp_ns", Long.toString(nanos))
        .containsEntry("attributes", document);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "traceId":"a"                 | {"traceId":"a","trace_id":"a"}
          "trace_id":null,"@tr":"a"     | {"@tr":"a","trace_id":"a"}
          "trace_id":7,"traceId":"a"    | {"trace_id":7,"traceId":"a"}
          "trace":{"id":""}             | {"trace":{"id":""}}
          """)
  void aTraceIdIsCopiedToItsUsualNameUnlessThatIsTaken(String members, String attributes) {
    assertThat(map(EVENTS, "{\"msg\":\"m\"," + members + "}").row())
        .containsEntry("attributes", attributes);
  }

  @Test
  void aColumnNamedTraceIdTakesTheCopy() {
    DocMapping mapping = eventsWith(FieldMapping.optional("trace_id", FieldType.TEXT));
    assertThat(map(mapping, "{\"@tr\":\"a\"}").row())
        .containsEntry("trace_id", "a")
        .containsEntry("attributes", "{\"@tr\":\"a\"}");
  }

  @Test
  void aTemplateCannotMultiplyALargeValue() {
    String document =
        "{\"@mt\":\"%s\",\"A\":\"%s\"}".formatted("{A}".repeat(1000), "x".repeat(40_000));
    assertThat(map(EVENTS, document).row().get("raw"))
        .isEqualTo("x".repeat(40_000) + "{A}".repeat(999));
  }

  @Test
  void onlyTheKeysThatLeaveTheAttributesAreAliases() {
    assertThat(EVENTS.aliases())
        .contains("message", "log", "msg", "service.name", "host.name", "@timestamp")
        .doesNotContain("name", "event", "time", "hostname", "host");
    assertThat(
            eventsWith(new FieldMapping("said", FieldType.TEXT, null, false, "msg"))
                .columnOf("msg"))
        .contains("said");
  }

  @Provide
  Arbitrary<Map<String, Object>> documents() {
    Arbitrary<String> keys = Arbitraries.of("a", "b", "a.b", "b.a", "a.b.a", "", "a.");
    return Arbitraries.maps(
            keys,
            Arbitraries.recursive(
                () -> Arbitraries.<Object>of(1, "x"),
                inner ->
                    Arbitraries.<Object>oneOf(inner, Arbitraries.maps(keys, inner).ofMaxSize(3)),
                0,
                3))
        .ofMaxSize(5);
  }

  @Property(tries = 300)
  void oneWalkFindsWhatASearchForEachPathFinds(@ForAll("documents") Map<String, Object> fields) {
    List<SenderKey> keys =
        Stream.of("a", "a.b", "a.b.a", "b.a.b", "a..b", ".a")
            .map(path -> SenderKey.alias(path, SenderKey.Form.ANY))
            .toList();
    PathTable paths = ResolvedKey.tableOf(keys.stream());
    JsonObject json = new JsonObject();
    ParsedDocument document = new ParsedDocument(json, paths);
    document.parse(new ByteBuilder().append(TestServer.JSON.writeValueAsString(fields)));

    for (ResolvedKey place : ResolvedKey.of(keys, paths)) {
      assertThat(document.member(place)).isEqualTo(json.find(place.key().path().getBytes(UTF_8)));
    }
  }
}
