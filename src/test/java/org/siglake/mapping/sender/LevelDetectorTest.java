package org.siglake.mapping.sender;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.testing.Frames;
import tools.jackson.databind.json.JsonMapper;

class LevelDetectorTest {
  private static final DocMapping EVENTS = BuiltInTables.EVENTS.docMapping();

  private static DocMapping mapping(FieldMapping... fields) {
    List<FieldMapping> all = new ArrayList<>(List.of(fields));
    all.add(FieldMapping.required("at", FieldType.DATETIME));
    return new DocMapping(MappingMode.DYNAMIC, "at", all, List.of(), List.of());
  }

  private static Level[] levels(DocMapping mapping, String... documents) {
    try (BufferAllocator allocator = new RootAllocator();
        MappedRows mapped =
            new RowMapper(mapping, new MappingSettings(false))
                .map(Frames.of(List.of(documents)), allocator)) {
      return new LevelDetector(mapping).detect(mapped.columns());
    }
  }

  private static String withText(String text) {
    return JsonMapper.shared().writeValueAsString(Map.of("message", text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"level":"WARNING","message":"error"}                 | warn
          {"message":"\\\\u001b[31mERROR\\\\u001b[0m down"}      | error
          {"level":"\\u001b[31merror\\u001b[39m"}               | error
          {"level":"ERROR+4"}                                   | error
          {"level":"dpanic"}                                    | critical
          {"level":50}                                          | error
          {"level":"30"}                                        | info
          {"level":35}                                          | info
          {"level":3}                                           | error
          {"level":9000,"message":"up"}                         | unknown
          {"level":10,"levelname":"DEBUG"}                      | debug
          {"level":20,"severity":"INFO"}                        | info
          {"level":"gold","message":"debug: on"}                | debug
          {"level":null,"lvl":"dbg"}                            | debug
          {"level":{"name":"error"},"message":"up"}             | unknown
          {"\\u006cevel":"trc","message":"up"}                  | trace
          {"severity":"info","level":"error"}                   | error
          {"log":{"level":"error"},"message":"info"}            | error
          {"log.level":"fatal"}                                 | fatal
          {"user":{"level":"error"},"message":"up"}             | unknown
          {"severity_text":"Error","severity_number":9}         | error
          {"severity_number":13}                                | warn
          {"severity_number":24}                                | fatal
          {"severity_number":0,"message":"up"}                  | unknown
          {"PRIORITY":"2"}                                      | critical
          {"PRIORITY":"notice"}                                 | info
          {"PRIORITY":"info","level":50}                        | error
          {"priority":"err","facility":"daemon"}                | error
          {"priority":"critical","message":"ticket opened"}     | unknown
          {"@t":"2026-01-01T00:00:00Z","@m":"no error"}         | info
          {"@t":"2026-01-01T00:00:00Z","@m":"x","@l":"Verbose"} | trace
          {"msg":"done","error":null}                           | unknown
          {"msg":"warning: low"}                                | warn
          """)
  void readsTheSameLevelWhateverTheColumns(String document, String level) {
    for (DocMapping mapping :
        List.of(
            EVENTS,
            mapping(),
            mapping(FieldMapping.optional("level", FieldType.LONG)),
            mapping(FieldMapping.optional("level", FieldType.DOUBLE)),
            mapping(
                FieldMapping.optional("level", FieldType.TEXT),
                FieldMapping.optional("message", FieldType.TEXT),
                new FieldMapping("ecs", FieldType.TEXT, null, false, "log.level")))) {
      assertThat(levels(mapping, document)[0]).as("%s", mapping).hasToString(level);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          2026-01-01 [error] upstream gave no answer     ~ error
          INFO retrying after an error                   ~ info
          WARNING:root:disk is low                       ~ warn
          ^[2m09:15^[0m ^[1;31mERROR^[0m card declined   ~ error
          09:15|FATAL|main|down                          ~ fatal
          a Trace of it ~ trace
          (critical) load ~ critical
          it ended in an error.                          ~ error
          GET /api/error 200 error.log debug-pod errors  ~ unknown
          terror infos érror                             ~ unknown
          panic: connection refused                      ~ unknown
          msg="an error, level=debug" level=info         ~ info
          error lvl=dbg level="WRN"                      ~ warn
          battery level=40                               ~ unknown
          {"msg":"an error","level":"info"}              ~ info
          {"level":40,"msg":"cut sho                     ~ warn
          {"log":{"level":"debug"},"error":1}            ~ debug
          {"a\\uZZ":1,"level":"\\u1","b":"fatal"}        ~ fatal
          <11>1 2026-01-01T00:00:00Z web-1 cart - info   ~ error
          W0314 09:30:00.250000 1 a.go:7] error syncing   ~ warn
          <200> up                                       ~ unknown
          """)
  void readsTheTextWhereNoKeyHasALevel(String text, String level) {
    assertThat(levels(EVENTS, withText(text.replace('^', '\u001b')))[0]).hasToString(level);
  }

  @Test
  void readsTheMessageOfARowWhoseTextIsItsWholeDocument() {
    String stored = JsonMapper.shared().writeValueAsString("{\"error\":null,\"event\":\"done\"}");
    assertThat(levels(EVENTS, "{\"raw\":%s,\"error\":null,\"event\":\"done\"}".formatted(stored)))
        .containsExactly(Level.UNKNOWN);
  }

  @Test
  void normalizesNames() {
    assertThat(List.of("WARNING", "Err", "Information", "AUDIT", "50"))
        .map(LevelDetector::normalize)
        .containsExactly("warn", "error", "info", "audit", "50");
  }

  @Provide
  Arbitrary<String> scraps() {
    return Arbitraries.of(
            "{\"",
            "{",
            "}",
            "[",
            "\"",
            "\\",
            "\\u",
            ":",
            ",",
            "=",
            " ",
            "<",
            "3",
            ">",
            "level",
            "\"level\":",
            "\"log\":",
            "error",
            "\u001b",
            "\u001b[",
            "é")
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 300)
  void givesAnyTextALevelThatNoEarlierRowChanges(
      @ForAll("scraps") String earlier, @ForAll("scraps") String text) {
    assertThat(levels(EVENTS, withText(earlier), withText(text))[1])
        .isEqualTo(levels(EVENTS, withText(text))[0]);
  }
}
