package org.siglake.sql.plan.search;

import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.search.Filter;
import org.siglake.search.ValueTest;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.tree.ValueType;
import org.siglake.tokenizer.Tokenizer;

/**
 * The conditions of a search that chooses rows to delete. {@code field:value} is the whole value,
 * and a term that a query would guess at is refused.
 */
final class DeleteConditions extends SearchConditions {
  /** A double holds no more. */
  private static final int MAX_DIGITS = 15;

  /** Whether the rows that a term finds are those that stay. Then it errs towards finding them. */
  private final boolean excluding;

  /** Reads a search the same way whichever rows the table has. */
  static final class Scope extends SearchScope {
    Scope(Columns columns, StatementFields statement, ZonedDateTime now, SqlParserPos position) {
      super(columns, statement, now, position);
    }

    @Override
    public boolean hasField(String name) {
      if (!isKnownWithoutRows(name)) {
        doubt(
            ("\"%1$s\" may be a field or a word. Write %1$s:value with no space, and AND, OR and NOT"
                    + " in capitals.")
                .formatted(name));
      }
      return true;
    }

    @Override
    public void doubt(String problem) {
      throw DeleteFields.refusal(position(), problem);
    }

    @Override
    public void assume(String problem) {
      doubt(problem);
    }

    @Override
    public void remark(String problem) {
      // A task takes the one reading that there is.
    }
  }

  DeleteConditions(SearchScope scope, boolean excluding) {
    super(scope);
    this.excluding = excluding;
  }

  @Override
  SearchConditions negated() {
    return new DeleteConditions(scope, !excluding);
  }

  @Override
  SqlNode orPasted(Filter.OrPasted pasted) {
    List<SqlNode> readings = new ArrayList<>(List.of(of(pasted.syntax())));
    if (excluding) {
      String text = pasted.text().replaceFirst("\\*$", "").toLowerCase(Locale.ROOT);
      for (Column field : scope.columns().defaultSearchFields()) {
        readings.add(inAnyCase(FieldLocation.of(field, false), new ValueTest.Contains(text)));
      }
    }
    return either(readings);
  }

  @Override
  SqlNode inText(ValueTest test) {
    if (test instanceof ValueTest.Contains contains) {
      scope.doubt(
          "\"%s\" has no letter or digit to search for. Use contains()."
              .formatted(contains.text()));
    }
    if (test instanceof ValueTest.InNetwork) {
      scope.doubt("a network needs a field, as in client.ip:10.0.0.0/8.");
    }
    refuseStars(test);
    return super.inText(test);
  }

  @Override
  SqlNode inAnyField(ValueTest test) {
    throw DeleteFields.refusal(position, "* stands for any field. Name the field.");
  }

  @Override
  SqlNode inField(String name, ValueTest test) {
    refuseStars(test);
    if (scope.isDetectedLevel(name)) {
      throw DeleteFields.guessedLevel(position);
    }
    List<FieldLocation> places = scope.fields().places(name);
    FieldLocation usual =
        places.stream().filter(place -> !place.seldom()).findFirst().orElseThrow();
    if (usual.type() == ValueType.TIME) {
      test.operands().forEach(this::requireClearTime);
    } else if (usual.type() == ValueType.TEXT && test instanceof ValueTest.Range) {
      test.operands().forEach(bound -> requirePlainNumber(name, bound));
    }
    boolean isText =
        usual.path() == null && scope.columns().defaultSearchFields().contains(usual.column());
    if (excluding
        && isText
        && !isComparedWhole(usual)
        && !ValueConditions.whole(test, UnaryOperator.identity()).equals(test)) {
      scope.doubt(
          ("excluding a word of %1$s would spare only the rows whose whole %1$s is that. Exclude the"
                  + " word alone, or write %1$s:!=value for the whole value.")
              .formatted(name));
    }
    return inPlaces(name, places, test);
  }

  @Override
  SqlNode at(FieldLocation place, ValueTest test) {
    ValueTest whole = ValueConditions.whole(test, UnaryOperator.identity());
    if (!excluding) {
      return super.at(place, whole);
    }
    return isComparedWhole(place) || ValueConditions.isNumberInJson(place, test)
        ? super.at(place, test)
        : inAnyCase(place, whole);
  }

  @Override
  SqlNode levelAt(FieldLocation place, ValueTest test) {
    return inAnyCase(place, test);
  }

  /** A guess may spare a row, but never chooses one. */
  @Override
  Optional<SqlNode> guessedLevel(List<FieldLocation> own, ValueTest test) {
    return excluding ? super.guessedLevel(own, test) : Optional.empty();
  }

  private void refuseStars(ValueTest test) {
    if (test instanceof ValueTest.Wildcard wildcard) {
      scope.doubt(
          "only a final * is a wildcard, and \"%s\" has another. Quote the value, or use LIKE."
              .formatted(wildcard.pattern()));
    }
  }

  private void requireClearTime(String time) {
    if (!time.startsWith("now")) {
      DeleteFields.requireFullDate(time, position);
    } else if (time.toLowerCase(Locale.ROOT).contains("m")) {
      scope.doubt(
          ("the m of %s may be minutes or months. Spell it out in SQL, as in"
                  + " timestamp < now() - INTERVAL '6 months'.")
              .formatted(time));
    }
  }

  private void requirePlainNumber(String field, String bound) {
    if (!ValueConditions.NUMBER.matcher(bound).matches()
        || new BigDecimal(bound).precision() > MAX_DIGITS) {
      scope.doubt(
          ("\"%s\" is text, and \"%s\" is not a plain number of up to %d digits to compare it with."
                  + " Write the comparison in SQL, with a CAST if it needs one.")
              .formatted(field, bound, MAX_DIGITS));
    }
  }

  private static boolean isComparedWhole(FieldLocation place) {
    return place.type() != ValueType.TEXT || place.tokenizer() == Tokenizer.RAW;
  }
}
