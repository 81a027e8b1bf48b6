package org.siglake.logql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.syntax.LogQl;

/** What each stage makes of one line, whose stream has the label app. */
class PipelineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          | json ¦ {"a":1,"a":2,"b":{"c":true},"9x":1.50,"k-y":"v","n":null,"l":[1],"app":"x"} ¦ {_9x=1.50, a=1, app_extracted=x, b_c=true, k_y=v}
          | json ¦ {"a":"x","cut":"abc ¦ {__error__=JSONParserErr, a=x}
          | json y="a[0].b", z=`["k-y"]`, o, n ¦ {"a":[{"b":7}],"k-y":"v","o":{"x": [1]}} ¦ {n=, o={"x": [1]}, y=7, z=v}
          | logfmt ¦ =x a=1 "q" b="x \\"y" c= d a=2 f=g=h k.y=3 i="un ¦ {a=1, b=x "y, k_y=3}
          | logfmt --strict --keep-empty ¦ c= d f=g=h a=1 ¦ {__error__=LogfmtParserErr, c=, d=}
          | logfmt x="b", c ¦ b=1 a=2 ¦ {c=, x=1}
          | unpack | logfmt ¦ {"_entry":"a=5","p":"q","n":1} ¦ {a=5, p=q}
          | pattern "<x> - <_> <y>!" ¦ a b - c d e ¦ {x=a b, y=d e}
          | regexp `(?P<x>a)(?P<y>=)?` ¦ ba ¦ {x=a, y=}
          | logfmt | label_format b=a, c="{{.b}}", d="{{.c}}!" ¦ a=1 ¦ {b=1, c=1, d=!}
          | logfmt | drop a="2", b | keep a, b, c=~"3|4" ¦ a=1 b=2 c=3 d=4 ¦ {a=1, c=3}
          | logfmt | d > 89m, s == 1536B and n <= -1e2 ¦ d=1h30m s=1.5KiB n=-150 ¦ {d=1h30m, n=-150, s=1.5KiB}
          | logfmt | d > 1s ¦ d=5 ¦ {__error__=LabelFilterErr, d=5}
          | logfmt | ip = ip("10.0.0.0/8") or n > 1 ¦ ip=10.1.2.3 ¦ {ip=10.1.2.3}
          | logfmt | missing != 1 ¦ a=1 ¦ dropped
          | logfmt | f=~"op.*" ¦ f=oops ¦ dropped
          |= "x" or ip("192.168.0.0-192.168.0.9") ¦ to 192.168.0.1:80 ¦ {}
          |> "<_> b" != "c" or "d" ¦ a b ¦ {}
          |> "a<_>" ¦ a ¦ dropped
          | line_format "{{ range 99 }}{{ $x := repeat 99999 `a` }}{{ end }}" ¦ a ¦ {__error__=TemplateFormatErr}
          | line_format "{{ div 1 0 }}" ¦ a ¦ {__error__=TemplateFormatErr}
          """)
  void stagesGiveTheseLabels(String stages, String line, String labels) {
    assertThat(
            run(stages, line)
                .map(
                    entry ->
                        Maps.filterKeys(
                                entry.labels(Entry.Category.PARSED),
                                name -> !name.equals("__error_details__"))
                            .toString())
                .orElse("dropped"))
        .isEqualTo(labels);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          {{ .took | float64 | addf 1.5 }} {{ add .status 1 }} {{ div .status 7 }} {{ round .took 0 }} {{ floor .took }} ¦ 102.4 201 28 101 100
          {{ .msg | title }} {{ trunc -3 .msg }} {{ substr 1 4 .msg }} {{ .nope | default "d" }} {{ .msg | urlencode }} ¦ Paid In Full ull aid d paid+in+full
          {{ if contains "x" .msg }}X{{ else if and (eq .app "api") (not .nope) }}Y{{ end }} {{- " z" }} ¦ Y z
          {{ printf "%5s|%-4s|%q|%.1f|%03d" .app .app .msg (float64 .took) 7 }}¦ §  api|api |"paid in full"|100.9|007§
          {{ regexReplaceAll "(i.)" .msg "<${1}>" }} {{ alignRight 5 .app }} ¦ pa<id> <in> full   api
          {{ __timestamp__ | date "2006-01-02T15:04:05.000Z07:00 Mon" }} {{ toDateInZone "2006-01-02" "Asia/Tokyo" "2021-11-02" | unixEpoch }} ¦ 2026-09-21T14:13:20.500Z Mon 1635778800
          {{ date "app_2006 _215" __timestamp__ }} ¦ app_2026 2114
          {{ range $t := (fromJson __line__).tags }}{{ $t }},{{ end }} {{ bytes "2KB" }} {{ duration "1m" }} ¦ x,y, 2000 60
          """)
  void templateGivesThisLine(String template, String line) {
    String json = "{\"msg\":\"paid in full\",\"status\":200,\"took\":100.9,\"tags\":[\"x\",\"y\"]}";

    assertThat(run("| json | line_format `" + template + "`", json).orElseThrow().line())
        .isEqualTo(line);
  }

  @Test
  void queryPastALimitIsRefusedAndOverflowsNoStack() {
    for (String query :
        List.of(
            "(".repeat(5000),
            "1" + "+1".repeat(3000),
            "{a=\"b\"} | " + "a=1 or ".repeat(2000) + "a=1",
            "{a=~`(a{1000}){1000}`}")) {
      assertThatThrownBy(() -> LogQl.parse(query))
          .isInstanceOf(SiglakeException.class)
          .hasMessageFindingMatch("levels");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {"a? 2100", "a*| 1070", "(a|b?) 530", "() 1090", "(a?b?){100} 5"})
  void expressionWithAsManyBranchesAsItMayHaveOverflowsNoStack(String piece, int times) {
    assertThat(run("|~ `" + piece.repeat(times) + "c`", "aac")).isPresent();
    assertThatThrownBy(() -> run("|~ `" + piece.repeat(2 * times) + "`", ""))
        .hasMessageContaining("too large");
  }

  private static Optional<Entry> run(String stages, String line) {
    Entry entry = new Entry(1_790_000_000_500_000_000L, line);
    entry.store("app", "api", true);
    return Optional.of(entry)
        .filter(
            it -> LogSelection.process(LogQl.parseLogs("{app=\"api\"} " + stages).stages(), it));
  }
}
