package org.siglake.sql.optimizer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.mapping.IndexId;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;

/**
 * Takes out of a filter the {@linkplain SearchOperator.Name#SELDOM seldom} conditions that no row
 * of a scan can meet, so that neither the engine nor a count has to look at their columns.
 */
record SeldomBranches(
    String alias, Relation relation, List<CandidateFile> files, TimeConstants times) {
  /** The files must be all that the engine may yet read of the scan. */
  static void remove(
      TableReference reference, RelationScan scan, List<CandidateFile> files, TimeConstants times) {
    // A join may pad the table with rows of its own, and nothing is known of unindexed ones.
    if (!reference.isAlone()
        || scan.tables().stream().anyMatch(table -> table.buffer().maxRowCount() > 0)) {
      return;
    }
    List<CandidateFile> wanted =
        files.stream().filter(file -> !file.matches().possible().isEmpty()).toList();
    String alias = reference.alias().orElseThrow();
    SeldomBranches branches = new SeldomBranches(alias, scan.relation(), wanted, times);
    reference.conditions().forEach(where -> Trees.replaceChildren(where, branches::simplify));
  }

  private SqlNode simplify(SqlNode node) {
    SqlParserPos position = node.getParserPosition();
    if (node.isA(SqlKind.QUERY)) {
      return node;
    }
    if (SearchOperator.is(node, SearchOperator.Name.SELDOM) && isNeverTrue(node)) {
      return SqlLiteral.createBoolean(false, position);
    }
    Trees.replaceChildren(node, this::simplify);
    List<SqlNode> sides = Trees.children(node);
    if (node.getKind() == SqlKind.IS_NOT_TRUE && is(false, sides.get(0))) {
      return SqlLiteral.createBoolean(true, position);
    }
    if (node.getKind() == SqlKind.OR || node.getKind() == SqlKind.AND) {
      boolean neutral = node.getKind() == SqlKind.AND;
      if (is(neutral, sides.get(0)) || is(neutral, sides.get(1))) {
        return sides.get(is(neutral, sides.get(0)) ? 1 : 0);
      }
    }
    return node;
  }

  private boolean isNeverTrue(SqlNode sql) {
    Map<IndexId, Condition> conditions = new HashMap<>();
    for (CandidateFile file : files) {
      Condition condition =
          conditions.computeIfAbsent(
              file.table().id(),
              id -> new ConditionTranslator(alias, relation, file.table(), times).is(true, sql));
      if (!condition.test(file, RoaringBitmap.bitmapOfRange(0, file.rows())).possible().isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private static boolean is(boolean value, SqlNode node) {
    return node instanceof SqlLiteral literal && Objects.equals(literal.getValue(), value);
  }
}
