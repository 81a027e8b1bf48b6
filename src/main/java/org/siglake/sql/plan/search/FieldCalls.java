package org.siglake.sql.plan.search;

import com.google.common.collect.Sets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.search.Filter;
import org.siglake.search.SearchParser;
import org.siglake.search.Target;
import org.siglake.search.ValueTest;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * Binds the functions that name fields: {@code search}, {@code attr_get} and their kin. Not
 * thread-safe.
 */
public final class FieldCalls {
  private final StatementFields statement;
  private final Instant now;

  /** A node may stand in two clauses, and must not be bound again. */
  private final Set<SqlNode> bound = Sets.newIdentityHashSet();

  public FieldCalls(StatementFields statement, Instant now) {
    this.statement = statement;
    this.now = now;
  }

  public boolean isBound(SqlNode node) {
    return bound.contains(node);
  }

  /** What a call stands for, if it names fields. */
  public Optional<SqlNode> bind(SqlCall call, Columns columns) {
    SqlParserPos position = call.getParserPosition();
    Optional<SqlNode> meaning =
        switch (Functions.name(call)) {
          case "search" -> Optional.of(search(call, columns));
          case "attr_get" -> attribute(call, columns);
          case Functions.STORED_ATTRIBUTE ->
              Optional.of(Trees.call("attr_get", call.operand(0), call.<SqlNode>operand(1)));
          case "field" -> Optional.of(FieldExpressions.text(places(call, columns), position));
          case "field_values" ->
              Optional.of(FieldExpressions.values(places(call, columns), position));
          default ->
              call.getOperator() instanceof FilterOperator typed
                  ? Optional.of(
                      filter(
                          typed.filter(),
                          new SearchScope(
                              columns, statement, now.atZone(ZoneOffset.UTC), position)))
                  : Optional.empty();
        };
    meaning.ifPresent(bound::add);
    return meaning;
  }

  private SqlNode search(SqlCall call, Columns columns) {
    SearchConditions conditions = statement.conditionsOf(call, columns, now.atZone(zoneOf(call)));
    String text = Trees.stringArgument(call, 0);
    try {
      Filter search = SearchParser.parse(text, conditions.scope);
      conditions.scope.warnOfDoubts(search);
      return conditions.condition(search);
    } catch (SiglakeException e) {
      throw e.code() == ErrorCode.INVALID_INPUT && e.place().isEmpty()
          ? SqlErrors.at(call, e.getMessage())
          : e;
    }
  }

  private static ZoneId zoneOf(SqlCall search) {
    String name = search.operandCount() > 1 ? Trees.stringArgument(search, 1) : "Z";
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw SqlErrors.at(
          search.<SqlNode>operand(1),
          "Unknown time zone \"%s\". Name one such as Europe/Paris.",
          name);
    }
  }

  /** A value that its field cannot hold matches no row, but such a bound has no meaning. */
  private static SqlNode filter(Filter filter, SearchScope scope) {
    for (Filter.Term term : filter.terms()) {
      if (term.target() instanceof Target.Field field && term.test() instanceof ValueTest.Range) {
        Optional<String> misfit = scope.misfit(field.name(), term.test());
        if (misfit.isPresent()) {
          throw SiglakeException.invalid("The filter has a wrong range: %s.", misfit.get());
        }
      }
    }
    return new SearchConditions(scope).condition(filter);
  }

  private List<FieldLocation> places(SqlCall call, Columns columns) {
    String name = Trees.stringArgument(call, 0);
    FieldResolver fields = new FieldResolver(columns, statement, call.getParserPosition());
    List<FieldLocation> places = fields.places(name);
    statement.note(name, places);
    return places.stream()
        .map(place -> place.provisos().isEmpty() ? fields.withoutFiller(place) : place)
        .toList();
  }

  /** One call of {@code attr_get}, or a chain such as {@code attributes->'service'->>'name'}. */
  public record Lookup(SqlNode object, String key) {
    /** Nothing if a key is computed. */
    public static Optional<Lookup> of(SqlCall call) {
      Optional<String> key = Trees.string(call.operand(1));
      SqlNode object = call.operand(0);
      return Functions.name(object).equals("attr_get")
          ? key.flatMap(
              last ->
                  of((SqlCall) object)
                      .map(inner -> new Lookup(inner.object(), inner.key() + "." + last)))
          : key.map(only -> new Lookup(object, only));
    }
  }

  private Optional<SqlNode> attribute(SqlCall call, Columns columns) {
    Optional<Lookup> lookup = Lookup.of(call);
    Optional<Column> attributes = lookup.map(Lookup::object).flatMap(columns::storedAttributes);
    if (attributes.isEmpty()) {
      return Optional.empty();
    }
    String key = lookup.orElseThrow().key();
    SqlParserPos position = call.getParserPosition();
    List<FieldLocation> places =
        new FieldResolver(columns, statement, position).ofKey(key, attributes.get());
    statement.note(key, places);
    List<FieldLocation> others =
        places.stream().filter(place -> !place.column().equals(attributes.get())).toList();
    return Optional.of(
        others.isEmpty()
            ? call
            : Trees.call("coalesce", call, FieldExpressions.text(others, position)));
  }
}
