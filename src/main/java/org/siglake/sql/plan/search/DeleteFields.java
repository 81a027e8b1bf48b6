package org.siglake.sql.plan.search;

import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** How the statement of a delete task reads the names of fields, and its searches. */
public final class DeleteFields extends StatementFields {
  /** The third argument that tells a call of {@code search} which way its rows go. */
  private static final String CHOOSING = "choosing";

  private static final String EXCLUDING = "excluding";
  private static final Pattern FULL_DATE = Pattern.compile("(?s)\\d{4}-\\d\\d?-\\d\\d?([T ].*)?");

  public DeleteFields() {
    super(() -> {});
  }

  /** Each call of {@code search} must be replaced by this before it is planned. */
  public static SqlNode marked(SqlCall search, boolean excluding) {
    SqlParserPos position = search.getParserPosition();
    SqlNode zone = search.operandCount() > 1 ? search.operand(1) : Trees.literal("Z", position);
    SqlNode way = Trees.literal(excluding ? EXCLUDING : CHOOSING, position);
    return Trees.call("search", search.operand(0), zone, way);
  }

  @Override
  SearchConditions conditionsOf(SqlCall search, Columns columns, ZonedDateTime now) {
    return new DeleteConditions(
        new DeleteConditions.Scope(columns, this, now, search.getParserPosition()),
        Trees.stringArgument(search, 2).equals(EXCLUDING));
  }

  /** Knows of no attribute, as what a task means must not change while it deletes rows. */
  @Override
  boolean has(Relation relation, String path) {
    return false;
  }

  /**
   * A document without a text is its own {@code raw}, and has its keys in the attributes too. A
   * task must not take one of those for a member of a message.
   */
  @Override
  FieldLocation inside(
      Column column, String path, Optional<Column> attributes, SqlParserPos position) {
    FieldLocation place = FieldLocation.within(column, path);
    boolean mayBeDocument =
        column.name().equals("raw") && column.mappings().anyMatch(DocMapping::resemblesEvents);
    if (mayBeDocument && attributes.isPresent()) {
      for (String key : new LinkedHashSet<>(List.of(path, path.split("\\.", 2)[0]))) {
        SqlNode same =
            Trees.call(
                SqlStdOperatorTable.EQUALS,
                FieldLocation.within(attributes.get(), key).value(position),
                FieldLocation.within(column, key).value(position));
        place = place.provided(Trees.call(SqlStdOperatorTable.IS_NOT_TRUE, same));
      }
    }
    return place;
  }

  public static void requireFullDate(String time, SqlParserPos position) {
    if (!FULL_DATE.matcher(time.strip()).matches()) {
      throw refusal(
          position,
          "the time '%s' does not start with a date in the form 2027-01-05.".formatted(time));
    }
  }

  public static SiglakeException refusal(SqlParserPos position, String problem) {
    return SqlErrors.at(position, "A delete task takes only what it can read exactly: " + problem);
  }

  public static SiglakeException guessedLevel(SqlParserPos position) {
    return refusal(
        position,
        "detected_level is a guess. Name the field that holds the level, as in level:debug.");
  }
}
