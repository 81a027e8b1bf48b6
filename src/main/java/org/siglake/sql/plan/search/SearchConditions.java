package org.siglake.sql.plan.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.search.Filter;
import org.siglake.search.Target;
import org.siglake.search.ValueTest;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.text.FieldValues;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.SearchOperator.Name;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;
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
    return filter.equals(Filter.everyRow())
        ? SqlLiteral.createBoolean(true, position)
        : Trees.call(SqlStdOperatorTable.IS_TRUE, of(filter));
  }

  SqlNode of(Filter filter) {
    if (filter instanceof Filter.All all) {
      List<SqlNode> parts = all.parts().stream().map(this::of).toList();
      return parts.isEmpty() ? SqlLiteral.createBoolean(true, position) : Trees.and(parts);
    }
    if (filter instanceof Filter.Any any) {
      return either(any.parts().stream().map(this::of).toList());
    }
    if (filter instanceof Filter.Not not) {
      return Trees.call(SqlStdOperatorTable.IS_NOT_TRUE, negated().of(not.part()));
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
    List<Column> texts = scope.columns().defaultSearchFields();
    List<SqlNode> readings = new ArrayList<>();
    Optional<SqlNode> hasField = Optional.empty();
    if (!texts.isEmpty()
        && pasted.syntax() instanceof Filter.Term term
        && term.target() instanceof Target.Field field) {
      List<FieldLocation> places = scope.fields().find(field.name());
      if (!places.isEmpty()) {
        readings.add(inPlaces(field.name(), places, term.test()));
        hasField = Optional.of(inPlaces(field.name(), places, new ValueTest.Exists()));
      }
    } else {
      readings.add(of(pasted.syntax()));
    }
    for (Column column : texts) {
      readings.add(
          SearchOperator.seldom(
              pasted.verbatim()
                  ? hasVerbatim(column, pasted.text())
                  : hasWords(column, pasted.text(), hasField)));
    }
    return either(readings);
  }

  private SqlNode hasVerbatim(Column column, String text) {
    SqlNode contains = inColumn(column, new ValueTest.Contains(text));
    return column.tokenizer() == Tokenizer.RAW || Tokenizer.DEFAULT.tokens(text).isEmpty()
        ? contains
        : Trees.and(inColumn(column, new ValueTest.Phrase(text)), contains);
  }

  /** The words of a message do not overrule the row's own field, unless they are there as typed. */
  private SqlNode hasWords(Column column, String text, Optional<SqlNode> hasField) {
    boolean prefix = text.endsWith("*");
    String typed = prefix ? text.substring(0, text.length() - 1) : text;
    SqlNode words =
        inColumn(column, prefix ? new ValueTest.Prefix(typed) : new ValueTest.Phrase(typed));
    return hasField
        .map(has -> Trees.call(SqlStdOperatorTable.IS_NOT_TRUE, has))
        .map(
            lacks ->
                Trees.and(words, Trees.or(lacks, inColumn(column, new ValueTest.Contains(typed)))))
        .orElse(words);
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
      if (column.name().equals(DocMapping.ATTRIBUTES) || column.isStoredAttributes()) {
        anyElement(
                FieldLocation.within(column, FieldValues.EVERYWHERE),
                test,
                UnaryOperator.identity())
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
    return inPlaces(name, scope.fields().places(name), test);
  }

  final SqlNode inPlaces(String name, List<FieldLocation> all, ValueTest test) {
    scope.note(name, all);
    List<FieldLocation> places =
        test instanceof ValueTest.Exists
            ? all.stream().map(scope.fields()::withoutFiller).toList()
            : all;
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
        Trees.or(
            Trees.call(SqlStdOperatorTable.IS_NULL, text),
            Trees.call(SqlStdOperatorTable.IS_NOT_NULL, Trees.tryCast(text, CastType.DOUBLE)));
    return scope
        .detectedLevel()
        .flatMap(detected -> values.of(detected, ValueType.TEXT, Tokenizer.RAW, level))
        .map(found -> Trees.and(unnamed, found));
  }

  /** A test of the whole value. */
  SqlNode inAnyCase(FieldLocation place, ValueTest test) {
    ValueTest lower = ValueConditions.whole(test, text -> text.toLowerCase(Locale.ROOT));
    if (place.type() != ValueType.TEXT || lower instanceof ValueTest.Range) {
      return at(place, test, UnaryOperator.identity());
    }
    return at(place, lower, value -> Trees.call("lower", value));
  }

  SqlNode at(FieldLocation place, ValueTest test) {
    return at(place, test, UnaryOperator.identity());
  }

  private SqlNode at(FieldLocation place, ValueTest test, UnaryOperator<SqlNode> change) {
    List<SqlNode> readings = new ArrayList<>();
    values.at(change.apply(place.value(position)), place, test).ifPresent(readings::add);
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

  private Optional<SqlNode> anyElement(
      FieldLocation place, ValueTest test, UnaryOperator<SqlNode> change) {
    SqlNode json = place.column().reference(position);
    // An object is an element too, though it has no value to test.
    Optional<SqlNode> onElement =
        test instanceof ValueTest.Exists
            ? Optional.of(SqlLiteral.createBoolean(true, position))
            : values.at(change.apply(SearchOperator.call(Name.ELEMENT, position)), place, test);
    return onElement.map(
        condition ->
            SearchOperator.call(
                Name.ANY_ELEMENT, position, json, place.pathInColumn(position), condition));
  }

  private SqlNode inColumn(Column field, ValueTest test) {
    return values
        .of(field.reference(position), ValueType.TEXT, field.tokenizer(), test)
        .orElseThrow();
  }

  SqlNode either(List<SqlNode> conditions) {
    return conditions.isEmpty() ? SqlLiteral.createBoolean(false, position) : Trees.or(conditions);
  }
}
