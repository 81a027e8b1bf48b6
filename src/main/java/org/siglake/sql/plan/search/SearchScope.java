package org.siglake.sql.plan.search;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.search.Filter;
import org.siglake.search.SearchContext;
import org.siglake.search.ValueTest;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.ValueType;

/** The fields that one search can name: those of the tables of its SELECT. Not thread-safe. */
sealed class SearchScope implements SearchContext permits DeleteConditions.Scope {
  static final String LEVEL = "level";

  private final Columns columns;
  private final StatementFields statement;
  private final SqlParserPos position;
  private final FieldResolver fields;
  private final ValueConditions values;
  private final List<String> doubts = new ArrayList<>();

  SearchScope(
      Columns columns, StatementFields statement, ZonedDateTime now, SqlParserPos position) {
    this.columns = columns;
    this.statement = statement;
    this.position = position;
    this.fields = new FieldResolver(columns, statement, position);
    this.values = new ValueConditions(now, position);
  }

  Columns columns() {
    return columns;
  }

  SqlParserPos position() {
    return position;
  }

  FieldResolver fields() {
    return fields;
  }

  ValueConditions values() {
    return values;
  }

  /** For a warning if no row turns out to have the name. */
  void note(String name, List<FieldLocation> places) {
    if (!isLevel(name)) {
      statement.note(name, places);
    }
  }

  /** Nothing for rows such as counts by level, which have no text to detect it in. */
  Optional<SqlNode> detectedLevel() {
    Optional<SqlNode> level = columns.detectedLevel();
    if (level.isEmpty() && !columns.ofLogRows().isEmpty()) {
      throw fields.unseen().error(LEVEL, LevelDetector.COLUMN);
    }
    return level;
  }

  void notePunctuation(String text) {
    statement.warnIfEmpty(
        "\"%s\" is no operator of a search, so it was looked for in the text.".formatted(text));
  }

  @Override
  public void doubt(String problem) {
    doubts.add("The search may not mean what it seems to: " + problem);
  }

  /** A term that is misread finds nothing, and so its negation finds rows as if all were well. */
  void warnOfDoubts(Filter search) {
    doubts.forEach(search.hasNegation() ? statement::warn : statement::warnIfEmpty);
  }

  boolean isLevel(String name) {
    return name.equals(LEVEL) || (name.equalsIgnoreCase(LEVEL) && isColumn(name));
  }

  /** Whether a name stands for the column that Siglake adds, and not for a declared one. */
  boolean isDetectedLevel(String name) {
    return name.equalsIgnoreCase(LevelDetector.COLUMN)
        && fields
            .column(name)
            .map(Column::origin)
            .filter(origin -> !origin.isDeclared())
            .isPresent();
  }

  @Override
  public boolean isColumn(String name) {
    return fields.column(name).isPresent();
  }

  @Override
  public boolean hasField(String name) {
    return isKnownWithoutRows(name) || hasAttribute(name) || fields.unseen().has(name);
  }

  /** {@code ERROR: refused} is text even in a table with a column called error. */
  final boolean isKnownWithoutRows(String name) {
    return name.equals(LEVEL)
        || fields.column(name).filter(column -> column.name().equals(name)).isPresent()
        || fields.leadsToAColumn(name);
  }

  private boolean hasAttribute(String name) {
    boolean found = attributesOf().anyMatch(relation -> statement.has(relation, name));
    if (!found && !isColumn(name)) {
      attributesOf().forEach(relation -> statement.noteAsText(relation, name));
    }
    return found;
  }

  @Override
  public Optional<String> misfit(String field, ValueTest test) {
    if ((isLevel(field) || isDetectedLevel(field))
        && test instanceof ValueTest.Range
        && !test.operands().stream().allMatch(ValueConditions.NUMBER.asMatchPredicate())) {
      return Optional.of(
          "the names of levels have no order. List them, as in level:(warn OR error)");
    }
    List<FieldLocation> places = fields.find(field);
    Optional<String> misfit =
        places.stream()
            .filter(place -> !place.seldom())
            .findFirst()
            .flatMap(usual -> values.misfit(usual.type(), test));
    // What does not fit a column stays in the attribute, and a level may be a guess.
    boolean elsewhere =
        misfit.isPresent()
            && !(test instanceof ValueTest.Range)
            && (isLevel(field)
                || places.stream()
                    .anyMatch(
                        place ->
                            place.path() != null
                                ? hasAttribute(place.path())
                                : place.type() == ValueType.TEXT));
    return elsewhere ? Optional.empty() : misfit.map(why -> "\"%s\" %s".formatted(field, why));
  }

  @Override
  public boolean isTime(String name) {
    return (isColumn(name) || fields.leadsToAColumn(name))
        && fields.places(name).get(0).type() == ValueType.TIME;
  }

  private Stream<Relation> attributesOf() {
    return columns.named(DocMapping.ATTRIBUTES).stream()
        .flatMap(column -> column.sources().stream())
        .map(Columns.Origin::relation);
  }
}
