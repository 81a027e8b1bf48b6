package org.siglake.sql.plan.search;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Typing;
import org.siglake.sql.plan.Validator;
import org.siglake.sql.tree.ValueType;

/**
 * Finds the detected level of a SELECT's rows. A subquery's {@code *} leaves that column out, so
 * one that only passes rows on is made to add it.
 */
public final class DetectedLevel {
  private static final String CARRIED = "$level";

  private DetectedLevel() {}

  /** Nothing if the rows are made by a join, a grouping or a union. The tree must be validated. */
  public static Optional<SqlNode> of(SqlSelect select, Validator validator) {
    List<Columns.Column> own = new Columns(validator, select).named(LevelDetector.COLUMN);
    List<SqlValidatorNamespace> tables = validator.scopeOf(select).getChildren();
    if (!own.isEmpty() || tables.size() != 1) {
      return own.size() == 1
          ? Optional.of(own.get(0).reference(SqlParserPos.ZERO))
          : Optional.empty();
    }
    SqlNode source = tables.get(0).resolve().getNode();
    while (source instanceof SqlCall wrapper && !(source instanceof SqlSelect)) {
      source = inside(wrapper, validator);
    }
    if (!(source instanceof SqlSelect inner)
        || inner.isDistinct()
        || validator.isAggregate(inner)) {
      return Optional.empty();
    }
    Optional<SqlNode> level = of(inner, validator);
    if (level.isEmpty()) {
      return level;
    }
    if (inner.getSelectList().stream()
        .noneMatch(item -> CARRIED.equals(SqlValidatorUtil.alias(item)))) {
      inner.getSelectList().add(SqlValidatorUtil.addAlias(level.get(), CARRIED));
    }
    String table = requireNonNull(SqlValidatorUtil.alias(requireNonNull(select.getFrom())));
    SqlNode carried = new SqlIdentifier(List.of(table, CARRIED), SqlParserPos.ZERO);
    validator.setValidatedNodeType(
        carried, Typing.toCalcite(ValueType.TEXT, validator.getTypeFactory()));
    return Optional.of(carried);
  }

  private static @Nullable SqlNode inside(SqlCall wrapper, Validator validator) {
    if (wrapper instanceof SqlWithItem item) {
      return item.query;
    }
    if (wrapper instanceof SqlWith with) {
      return with.body;
    }
    return wrapper.getKind() == SqlKind.AS
        ? requireNonNull(validator.getNamespace(wrapper.<SqlNode>operand(0))).resolve().getNode()
        : null;
  }
}
