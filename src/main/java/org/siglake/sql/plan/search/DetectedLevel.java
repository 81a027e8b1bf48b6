package org.siglake.sql.plan.search;

import static java.util.Objects.requireNonNull;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.Typing;
import org.siglake.sql.plan.Validator;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/**
 * Finds the detected level of a SELECT's rows. A subquery's {@code *} leaves that column out, so
 * one that only passes rows on is made to add it.
 */
public final class DetectedLevel {
  private static final String CARRIED = "$level";

  private final Validator validator;

  /** What each subquery is to add. All branches of a union must, so none does until all can. */
  private final IdentityHashMap<SqlSelect, SqlNode> additions = new IdentityHashMap<>();

  private DetectedLevel(Validator validator) {
    this.validator = validator;
  }

  /** Nothing if a subquery groups or compares the rows. The tree must be validated. */
  public static Optional<SqlNode> of(Columns columns, Validator validator) {
    DetectedLevel search = new DetectedLevel(validator);
    Optional<SqlNode> level = search.in(columns);
    if (level.isPresent()) {
      search.additions.forEach(DetectedLevel::add);
    }
    return level;
  }

  private static void add(SqlSelect select, SqlNode level) {
    if (select.getSelectList().stream()
        .noneMatch(item -> CARRIED.equals(SqlValidatorUtil.alias(item)))) {
      select.getSelectList().add(SqlValidatorUtil.addAlias(level, CARRIED));
    }
  }

  /** Of joined tables, the level is that of the one with the log rows. */
  private Optional<SqlNode> in(Columns columns) {
    List<Column> telling = columns.ofLogRows();
    List<String> tables =
        (telling.isEmpty() ? columns.all() : telling)
            .stream().map(Column::table).distinct().toList();
    List<Column> own =
        columns.named(LevelDetector.COLUMN).stream()
            .filter(column -> tables.contains(column.table()))
            .toList();
    if (own.size() == 1) {
      return Optional.of(own.get(0).reference(SqlParserPos.ZERO));
    }
    if (!own.isEmpty() || tables.size() != 1 || !carries(columns.sourceOf(tables.get(0)))) {
      return Optional.empty();
    }
    SqlNode carried = new SqlIdentifier(List.of(tables.get(0), CARRIED), SqlParserPos.ZERO);
    validator.setValidatedNodeType(
        carried, Typing.toCalcite(ValueType.TEXT, validator.getTypeFactory()));
    return Optional.of(carried);
  }

  private boolean carries(@Nullable SqlNode query) {
    if (query instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
      return carries(
          requireNonNull(validator.getNamespace(alias.<SqlNode>operand(0))).resolve().getNode());
    }
    List<SqlSelect> branches = Trees.branches(query);
    return !branches.isEmpty() && branches.stream().allMatch(this::canAdd);
  }

  private boolean canAdd(SqlSelect select) {
    if (!additions.containsKey(select) && !select.isDistinct() && !validator.isAggregate(select)) {
      in(new Columns(validator, select)).ifPresent(level -> additions.put(select, level));
    }
    return additions.containsKey(select);
  }
}
