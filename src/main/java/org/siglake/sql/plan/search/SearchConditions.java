package org.siglake.sql.plan.search;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.search.Filter;
import org.siglake.search.Target;
import org.siglake.search.ValueTest;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.search.SearchOperator.Name;
import org.siglake.sql.syntax.CastType;
import org.siglake.sql.syntax.SqlErrors;
import org.siglake.sql.syntax.Trees;
import org.siglake.sql.syntax.ValueType;
import org.siglake.sql.syntax.function.Functions;
import org.siglake.sql.text.FieldValues;
import org.siglake.tokenizer.Tokenizer;

/** Turns a {@link Filter} into a condition on the columns of one SELECT. */
sealed class SearchConditions permits DeleteConditions {
  final SearchScope scope;
  final SqlParserPos position;
  final ValueConditions values;

  SearchConditions(SearchScope scope) {
    this.scope = scope;
    this.position = scope.position();
    this.values = scope.values();
  }

  /** The condition is never null: a row without the field simply does not match. */
  SqlNode condition(Filter filter) {
    return filter instanceof Filter.All all && all.parts().isEmpty()
        ? SqlLiteral.createBoolean(true, position)
        : SqlStdOperatorTable.IS_TRUE.createCall(position, of(filter));
  }

  SqlNode of(Filter filter) {
    if (filter instanceof Filter.All all) {
      return join(SqlStdOperatorTable.AND, all.parts().stream().map(this::of).toList());
    }
    if (filter instanceof Filter.Any any) {
      return either(any.parts().stream().map(this::of).toList());
    }
    if (filter instanceof Filter.Not not) {
      return SqlStdOperatorTable.IS_NOT_TRUE.createCall(position, negated().of(not.part()));
    }
    if (filter instanceof Filter.OrPasted pasted) {
      return orPasted(pasted);
    }
    Filter.Term term = (Filter.Term) filter;
    if (term.target() instanceof Target.Field field) {
      return inField(field.name(), term.test());
    }
    return term.target() instanceof Target.Text ? inText(term.test()) : inAnyField(term.test());
  }

  /** The conditions to use under one more NOT. */
  SearchConditions negated() {
    return this;
  }

  SqlNode orPasted(Filter.OrPasted pasted) {
    String text = pasted.text();
    List<Column> fields = scope.columns().defaultSearchFields();
    Optional<String> name =
        pasted.syntax() instanceof Filter.Term term && term.target() instanceof Target.Field named
            ? Optional.of(named.name())
            : Optional.empty();
    boolean nowhere = name.filter(it -> scope.fields().find(it).isEmpty()).isPresent();
    List<SqlNode> readings = new ArrayList<>();
    if (nowhere && !fields.isEmpty()) {
      scope.noteOutOfSight(name.orElseThrow());
    } else {
      readings.add(of(pasted.syntax()));
    }
    for (Column field : fields) {
      boolean prefix = !pasted.verbatim() && text.endsWith("*");
      List<ValueTest> tests = new ArrayList<>();
      if (!pasted.verbatim() || (field.tokenizer() != Tokenizer.RAW && hasWords(text))) {
        tests.add(
            prefix
                ? new ValueTest.Prefix(text.substring(0, text.length() - 1))
                : new ValueTest.Phrase(text));
      }
      if (pasted.verbatim()) {
        tests.add(new ValueTest.Contains(text));
      }
      List<SqlNode> parts = new ArrayList<>();
      tests.forEach(test -> parts.add(inColumn(field, test)));
      if (!pasted.verbatim() && !nowhere && name.isPresent()) {
        // The words of a message do not overrule the row's own field.
        SqlNode lacks =
            SqlStdOperatorTable.IS_NOT_TRUE.createCall(
                position, inField(name.get(), new ValueTest.Exists()));
        String typed = prefix ? text.substring(0, text.length() - 1) : text;
        parts.add(either(List.of(lacks, inColumn(field, new ValueTest.Contains(typed)))));
      }
      readings.add(SearchOperator.seldom(join(SqlStdOperatorTable.AND, parts)));
    }
    return either(readings);
  }

  SqlNode inText(ValueTest test) {
    if (test instanceof ValueTest.Exists) {
      return SqlLiteral.createBoolean(true, position);
    }
    if (test instanceof ValueTest.Contains contains) {
      scope.notePunctuation(contains.text());
    }
    List<Column> fields = scope.columns().defaultSearchFields();
    if (fields.isEmpty()) {
      throw SqlErrors.at(
          position,
          "Nowhere to search for a word: no column in FROM is one of an index's"
              + " default_search_fields. Write field:word, or use match_terms.");
    }
    return either(fields.stream().map(field -> inColumn(field, test)).toList());
  }

  SqlNode inAnyField(ValueTest test) {
    if (test instanceof ValueTest.Exists) {
      return SqlLiteral.createBoolean(true, position);
    }
    List<SqlNode> readings = new ArrayList<>();
    for (Column column : scope.columns().all()) {
      if (column.name().equals(DocMapping.ATTRIBUTES)) {
        anyElement(FieldLocation.within(column, FieldValues.EVERYWHERE), test)
            .ifPresent(readings::add);
      } else if (holdsWhatWasSent(column)) {
        readings.add(at(scope.fields().withoutFiller(FieldLocation.of(column, false)), test));
      }
    }
    return either(readings);
  }

  /** Leaves out the times, and what Siglake copies or adds. */
  private static boolean holdsWhatWasSent(Column column) {
    Columns.Origin origin = column.origin();
    return Set.of(ValueType.TEXT, ValueType.NUMBER, ValueType.BOOLEAN).contains(column.type())
        && !column.name().equals(DocMapping.TIMESTAMP_NS)
        && (origin == null || origin.isDeclared());
  }

  SqlNode inField(String name, ValueTest test) {
    List<FieldLocation> places = scope.places(name);
    if (test instanceof ValueTest.Exists) {
      places = places.stream().map(scope.fields()::withoutFiller).toList();
    }
    if (scope.isDetectedLevel(name)) {
      return at(places.get(0), ValueConditions.whole(test, LevelDetector::normalize));
    }
    if (!scope.isLevel(name)) {
      return either(places.stream().map(place -> at(place, test)).toList());
    }
    List<SqlNode> readings = new ArrayList<>();
    places.forEach(place -> readings.add(levelAt(place, test)));
    guessedLevel(places, test).ifPresent(readings::add);
    return either(readings);
  }

  /** The words of a tokenized place match in any letter case as it is. */
  SqlNode levelAt(FieldLocation place, ValueTest test) {
    boolean whole =
        place.tokenizer() == Tokenizer.RAW
            || test instanceof ValueTest.Equals
            || test instanceof ValueTest.Like;
    return whole ? inAnyCase(place, test) : at(place, test);
  }

  /** For the rows that have no level of their own, or only a number. */
  Optional<SqlNode> guessedLevel(List<FieldLocation> own, ValueTest test) {
    ValueTest level = ValueConditions.whole(test, LevelDetector::normalize);
    if (!(level instanceof ValueTest.Equals || level instanceof ValueTest.Like)) {
      return Optional.empty();
    }
    SqlNode text = FieldExpressions.text(own, position);
    SqlNode unnamed =
        either(
            List.of(
                SqlStdOperatorTable.IS_NULL.createCall(position, text),
                SqlStdOperatorTable.IS_NOT_NULL.createCall(
                    position, values.tryCast(text, CastType.DOUBLE))));
    return scope
        .detectedLevel()
        .flatMap(detected -> values.of(detected, ValueType.TEXT, Tokenizer.RAW, level))
        .map(found -> SqlStdOperatorTable.AND.createCall(position, unnamed, found));
  }

  /** A test of the whole value. */
  SqlNode inAnyCase(FieldLocation place, ValueTest test) {
    ValueTest lower = ValueConditions.whole(test, text -> text.toLowerCase(Locale.ROOT));
    if (place.type() != ValueType.TEXT || lower instanceof ValueTest.Range) {
      return at(place, test, UnaryOperator.identity());
    }
    return at(place, lower, value -> Functions.call("lower", position, value));
  }

  SqlNode at(FieldLocation place, ValueTest test) {
    return at(place, test, UnaryOperator.identity());
  }

  private SqlNode at(FieldLocation place, ValueTest test, UnaryOperator<SqlNode> change) {
    List<SqlNode> readings = new ArrayList<>();
    onValue(change.apply(place.value(position)), place, test).ifPresent(readings::add);
    if (place.holdsArrays() && !findsElementsAsText(place, test)) {
      anyElement(place, test, change).map(SearchOperator::seldom).ifPresent(readings::add);
    }
    return place.restrict(either(readings));
  }

  /**
   * Whether an array is at the very place, if anywhere, and the test finds an element in its text.
   */
  private static boolean findsElementsAsText(FieldLocation place, ValueTest test) {
    return test instanceof ValueTest.Exists
        ? place.path() == null || !place.path().contains(".")
        : place.path() == null && place.tokenizer() != Tokenizer.RAW && test.isOfWords();
  }

  private Optional<SqlNode> anyElement(FieldLocation place, ValueTest test) {
    return anyElement(place, test, UnaryOperator.identity());
  }

  private Optional<SqlNode> anyElement(
      FieldLocation place, ValueTest test, UnaryOperator<SqlNode> change) {
    SqlNode json = place.column().reference(position);
    // An object is an element too, though it has no value to test.
    Optional<SqlNode> onElement =
        test instanceof ValueTest.Exists
            ? Optional.of(SqlLiteral.createBoolean(true, position))
            : onValue(change.apply(SearchOperator.call(Name.ELEMENT, position)), place, test);
    return onElement.map(
        condition ->
            SearchOperator.call(
                Name.ANY_ELEMENT, position, json, place.pathInColumn(position), condition));
  }

  private Optional<SqlNode> onValue(SqlNode value, FieldLocation place, ValueTest test) {
    if (isNumberInJson(place, test)) {
      return Optional.of(values.spellsNumber(value, ((ValueTest.Word) test).text()));
    }
    if (place.path() != null
        && test instanceof ValueTest.Phrase phrase
        && ValueConditions.NUMBER.matcher(phrase.text()).matches()) {
      return Optional.of(values.isOrMentionsNumber(value, place.tokenizer(), phrase.text()));
    }
    if (place.path() != null
        && test instanceof ValueTest.Wildcard wildcard
        && CharMatcher.is('*').trimFrom(wildcard.pattern()).contains("*")) {
      // As on a keyword of Elasticsearch, a star may also cover several words of the value.
      return Optional.of(
          either(
              Stream.of(test, new ValueTest.Like(wildcard.pattern()))
                  .flatMap(form -> values.of(value, place.type(), place.tokenizer(), form).stream())
                  .toList()));
    }
    if (test instanceof ValueTest.Exists && place.holdsArrays()) {
      return Optional.of(values.isMoreThanAnEmptyArray(value));
    }
    Optional<SqlNode> day =
        place.type() == ValueType.TEXT ? values.onTheDay(value, test) : Optional.empty();
    return values
        .of(value, place.type(), place.tokenizer(), test)
        .map(found -> either(Stream.concat(Stream.of(found), day.stream()).toList()));
  }

  static boolean isNumberInJson(FieldLocation place, ValueTest test) {
    return place.path() != null
        && test instanceof ValueTest.Word word
        && ValueConditions.NUMBER.matcher(word.text()).matches();
  }

  private SqlNode inColumn(Column field, ValueTest test) {
    return values
        .of(field.reference(position), ValueType.TEXT, field.tokenizer(), test)
        .orElseThrow();
  }

  private static boolean hasWords(String text) {
    return !Tokenizer.DEFAULT.tokens(text).isEmpty();
  }

  SqlNode either(List<SqlNode> conditions) {
    return join(SqlStdOperatorTable.OR, conditions);
  }

  private SqlNode join(SqlOperator operator, List<SqlNode> conditions) {
    return conditions.isEmpty()
        ? SqlLiteral.createBoolean(operator.getKind() == SqlKind.AND, position)
        : Trees.join(operator, conditions);
  }
}
