package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.datafile.index.TokenIndex;
import org.siglake.datafile.index.TokenPrefilter;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/** Holds a file's accelerators to what a scan of its lines finds. */
final class ReferenceIndex {
  private static final int MAX_QUESTIONS = 24;

  private final List<String> lines;
  private final RoaringBitmap all;
  private final List<List<String>> tokens;
  private final List<List<String>> stems;
  private final List<List<String>> literals;

  private record Answer(String question, RowMatches given, RoaringBitmap truth) {}

  /** An empty line stands for null. */
  ReferenceIndex(List<String> lines) {
    this.lines = lines;
    this.all = RoaringBitmap.bitmapOfRange(0, lines.size());
    this.tokens = lines.stream().map(Tokenizer.DEFAULT::tokens).toList();
    this.stems = lines.stream().map(Tokenizer.STEM::tokens).toList();
    this.literals = lines.stream().map(TokenScanner::literalTokens).toList();
  }

  void checkTruthful(RowIndex index, NestedField column) {
    for (Answer answer : ask(index, column)) {
      assertThat(
              answer.given().possible().contains(answer.truth())
                  && answer.truth().contains(answer.given().certain()))
          .as(() -> column.name() + ": " + answer)
          .isTrue();
    }
    if (column.name().equals("level")) {
      Map<String, Integer> counts = new HashMap<>();
      lines.stream()
          .filter(line -> !line.isEmpty())
          .forEach(line -> counts.merge(line, 1, Integer::sum));
      counts(index, column).ifPresent(given -> assertThat(given).isEqualTo(counts));
    }
  }

  void checkPlausible(RowIndex index, NestedField column) {
    for (Answer answer : ask(index, column)) {
      assertThat(
              all.contains(answer.given().possible())
                  && answer.given().possible().contains(answer.given().certain()))
          .as(() -> column.name() + ": " + answer)
          .isTrue();
    }
    Collection<Integer> counts = counts(index, column).orElse(Map.of()).values();
    assertThat(counts).allMatch(count -> count > 0);
    assertThat(counts.stream().mapToLong(count -> count).sum()).isLessThanOrEqualTo(lines.size());
  }

  private static Optional<Map<String, Integer>> counts(RowIndex index, NestedField column) {
    return index.counts(column.fieldId(), index.rowGroups().get(0));
  }

  private List<Answer> ask(RowIndex index, NestedField column) {
    List<Answer> answers = new ArrayList<>();
    int id = column.fieldId();
    if (column.name().equals("timestamp")) {
      return answers;
    }
    answers.add(
        new Answer("not null", index.withAnyValue(id, all), rows(lines, line -> !line.isEmpty())));
    for (String token : some(tokens)) {
      RoaringBitmap truth = rows(tokens, row -> row.contains(token));
      answers.add(new Answer("token " + token, index.withToken(id, token, all), truth));
      answers.add(new Answer("sifted " + token, index.test(column, prefilter(token), all), truth));
      String end = token.substring(token.offsetByCodePoints(0, 1));
      answers.add(new Answer("fragment " + end, index.withFragment(id, end, all), truth));
    }
    for (String token : some(literals)) {
      RoaringBitmap truth = rows(literals, row -> row.contains(token));
      TokenIndex literal = index.literalTokens();
      answers.add(new Answer("literal " + token, literal.withToken(id, token, all), truth));
      answers.add(new Answer("literal part " + token, literal.withFragment(id, token, all), truth));
      if (column.name().equals("message")) {
        answers.add(new Answer("literal term " + token, literal.withTerm(id, token, all), truth));
      }
    }
    if (column.name().equals("level")) {
      for (String value : some(List.of(lines))) {
        answers.add(
            new Answer(
                "value " + value,
                index.withValue(column, Set.of(value), all),
                rows(lines, value::equals)));
      }
    } else if (!column.name().equals("attributes")) {
      List<List<String>> terms = column.name().equals("note") ? stems : tokens;
      for (String term : some(terms)) {
        answers.add(
            new Answer(
                "term " + term,
                index.withTerm(id, term, all),
                rows(terms, row -> row.contains(term))));
      }
      for (List<String> row : Iterables.limit(terms, MAX_QUESTIONS)) {
        List<String> phrase = row.subList(Math.max(0, row.size() - 2), row.size());
        if (phrase.size() == 2) {
          answers.add(
              new Answer(
                  "phrase " + phrase,
                  index.withPhrase(id, phrase, all),
                  rows(terms, other -> Collections.indexOfSubList(other, phrase) >= 0)));
        }
      }
    }
    return answers;
  }

  private static RowIndex.TextTest prefilter(String token) {
    byte[] bytes = token.getBytes(UTF_8);
    return (text, start, end) ->
        TokenPrefilter.mayHave(bytes, text, start, end)
            ? RowIndex.Verdict.OPEN
            : RowIndex.Verdict.FALSE;
  }

  /** The first that occur, and one that is unlikely to. */
  private static List<String> some(List<List<String>> words) {
    return Stream.concat(Stream.of("absent"), words.stream().flatMap(List::stream))
        .filter(word -> !word.isEmpty())
        .distinct()
        .limit(MAX_QUESTIONS)
        .toList();
  }

  private static <T> RoaringBitmap rows(List<T> rows, Predicate<T> test) {
    return RoaringBitmap.bitmapOf(
        IntStream.range(0, rows.size()).filter(row -> test.test(rows.get(row))).toArray());
  }
}
