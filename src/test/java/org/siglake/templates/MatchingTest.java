package org.siglake.templates;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexPattern;

class MatchingTest {
  @ParameterizedTest
  @CsvSource({
    "app-logs-*, app-logs-2026-09-06, true",
    "app-logs-*, app-logs, false",
    "*-logs, web-logs, true",
    "a**c, ac, true",
    "a*a, a, false",
    "app, app-logs, false",
    "ap?, app, false",
    "[a]pp, app, false",
    "a.p, app, false",
    "*, a, true"
  })
  void starIsTheOnlySpecialCharacter(String pattern, String id, boolean matches) {
    assertThat(new IndexPattern(pattern).matches(new IndexId(id))).isEqualTo(matches);
  }

  @Property(tries = 5000)
  void patternMatchesAsItsRegularExpressionDoes(
      @ForAll("patterns") String pattern, @ForAll("ids") IndexId id) {
    assertThat(new IndexPattern(pattern).matches(id)).isEqualTo(matchesAsRegex(pattern, id));
  }

  @Property
  void noMatchingTemplateOutranksTheChosenOneInAnyOrder(
      @ForAll("templates") List<IndexTemplate> templates,
      @ForAll("ids") IndexId id,
      @ForAll Random order) {
    List<IndexTemplate> matching =
        templates.stream()
            .filter(
                template ->
                    template.indexIdPatterns().stream()
                        .anyMatch(pattern -> matchesAsRegex(pattern.text(), id)))
            .collect(Collectors.toList());
    Collections.shuffle(templates, order);
    Optional<IndexTemplate> chosen = IndexTemplate.choose(templates, id);

    assertThat(chosen.isPresent()).isEqualTo(!matching.isEmpty());
    chosen.ifPresent(
        winner -> {
          assertThat(matching.remove(winner)).isTrue();
          assertThat(matching)
              .allMatch(
                  other ->
                      other.priority() < winner.priority()
                          || (other.priority() == winner.priority()
                              && other.templateId().value().compareTo(winner.templateId().value())
                                  > 0));
        });
  }

  private static boolean matchesAsRegex(String pattern, IndexId id) {
    return id.value()
        .matches(
            Stream.of(pattern.split("\\*", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*")));
  }

  @Provide
  Arbitrary<String> patterns() {
    return Arbitraries.of("a", "b", "*", "*", "ab", "?")
        .list()
        .ofMinSize(1)
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }

  @Provide
  Arbitrary<IndexId> ids() {
    return Arbitraries.strings().withChars("ab").ofMinLength(1).ofMaxLength(6).map(IndexId::new);
  }

  @Provide
  Arbitrary<List<IndexTemplate>> templates() {
    return Combinators.combine(
            ids().map(id -> new TemplateId(id.value())),
            patterns().map(IndexPattern::new).list().ofMinSize(1).ofMaxSize(3),
            Arbitraries.of(Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE))
        .as(
            (id, patterns, priority) ->
                new IndexTemplate(id, patterns, priority, BuiltInTables.EVENTS.docMapping(), null))
        .list()
        .ofMaxSize(8)
        .uniqueElements(IndexTemplate::templateId);
  }
}
