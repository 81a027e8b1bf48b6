package org.siglake.sql.syntax;

import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/** The functions that are another way to write others. Nothing after the parser sees them. */
public final class Synonyms {
  /** A Monday, so that buckets of weeks start on one. */
  public static final String BUCKET_ORIGIN = "2000-01-03";

  private static final Set<String> OF_PATH = Keywords.words(Functions.OF_PATH);
  private static final Set<String> OF_KEYS = Keywords.words(Functions.OF_KEYS);

  private Synonyms() {}

  /** Takes a call of a listed function, whose arguments are not resolved yet. */
  static SqlCall spellOut(SqlCall call) {
    String name = Functions.name(call);
    SqlParserPos position = call.getParserPosition();
    if (SetFunctions.has(name)) {
      return SetFunctions.asValue(name, call.getOperandList(), position);
    }
    if (OF_PATH.contains(name) || OF_KEYS.contains(name)) {
      call.setOperand(0, json(call, 0));
      return OF_PATH.contains(name) ? JsonPaths.follow(call) : JsonPaths.followKeys(call);
    }
    return switch (name) {
      case "jsonb_contains" -> testsOf(call, 0).contains(json(call, 1));
      case "jsonb_contained" -> testsOf(call, 1).contains(json(call, 0));
      case "jsonb_exists" -> testsOf(call, 0).has(call.operand(1));
      case "jsonb_exists_any" -> testsOf(call, 0).hasKeys(SqlStdOperatorTable.OR, call.operand(1));
      case "jsonb_exists_all" -> testsOf(call, 0).hasKeys(SqlStdOperatorTable.AND, call.operand(1));
      case "time_bucket" -> bucket(call);
      case "strftime" ->
          Trees.string(call.operand(0)).filter(format -> format.contains("%")).isPresent()
              ? Functions.call(name, position, call.operand(1), call.operand(0))
              : call;
      case "if" ->
          new SqlCase(
              position,
              null,
              SqlNodeList.of(call.<SqlNode>operand(0)),
              SqlNodeList.of(call.<SqlNode>operand(1)),
              call.operand(2));
      default -> call;
    };
  }

  private static JsonTests testsOf(SqlCall call, int index) {
    return new JsonTests(json(call, index), call.getParserPosition());
  }

  private static SqlNode json(SqlCall call, int index) {
    return CallResolver.withoutJsonCast(call.operand(index));
  }

  /** Only a call with a zone stays, as {@code date_bin} is counted from metadata. */
  private static SqlCall bucket(SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    SqlNode width = Trees.typed(call.operand(0), CastType.INTERVAL);
    SqlNode time = call.operand(1);
    SqlNode origin = Trees.literal(BUCKET_ORIGIN, position);
    SqlNode third = call.operandCount() == 3 ? call.operand(2) : origin;
    if (Trees.string(third).filter(text -> !text.matches("(?s)\\d{4}-.*")).isPresent()) {
      return Functions.call("time_bucket", position, width, time, third);
    }
    if (CallResolver.castName(third).equals("interval")) {
      SqlNode earlier = SqlStdOperatorTable.MINUS.createCall(position, time, third);
      return SqlStdOperatorTable.PLUS.createCall(
          position, Functions.call("date_bin", position, width, earlier, origin), third);
    }
    return Functions.call(
        "date_bin", position, width, time, Trees.typed(third, CastType.TIMESTAMP));
  }
}
