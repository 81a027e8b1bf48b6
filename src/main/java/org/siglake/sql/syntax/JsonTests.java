package org.siglake.sql.syntax;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.text.JsonValues;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The operators {@code @>} and {@code ?} on one value. On {@code attributes} they also ask {@code
 * attr_get}, which finds the keys that ingest has moved to columns.
 */
record JsonTests(SqlNode json, SqlParserPos position) {

  SqlCall contains(SqlNode part) {
    Optional<String> constant = Trees.string(part);
    Optional<JsonNode> value =
        constant.map(text -> JsonValues.parse(text).orElseThrow(() -> notJson(part, text)));
    if (!isAttributes() || value.isEmpty()) {
      return Functions.call("jsonb_contains", position, stored(), part);
    }
    List<SqlNode> tests = new ArrayList<>();
    addLeaves(List.of(), value.get(), tests);
    return (SqlCall) Trees.join(AND, tests);
  }

  SqlCall has(SqlNode key) {
    SqlCall test = Functions.call("jsonb_exists", position, stored(), key);
    Optional<String> name = Trees.string(key).filter(constant -> isAttributes());
    return name.isEmpty()
        ? test
        : call(OR, test, call(AND, isNotStored(name.get()), call(IS_NOT_NULL, found(name.get()))));
  }

  /** {@code ?|} with OR, and {@code ?&} with AND. */
  SqlCall hasKeys(SqlOperator connective, SqlNode list) {
    List<SqlNode> tests = keys(list).stream().<SqlNode>map(this::has).toList();
    return (SqlCall)
        (tests.isEmpty()
            ? Trees.cast(
                SqlLiteral.createBoolean(connective.equals(AND), position), CastType.BOOLEAN)
            : Trees.join(connective, tests));
  }

  private List<SqlNode> keys(SqlNode list) {
    if (list.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      return Trees.children(list);
    }
    String text =
        Trees.string(list)
            .filter(keys -> keys.matches("\\{[^{}\"\\\\]*}"))
            .orElseThrow(
                () ->
                    SqlErrors.at(
                        list, "?| and ?& take a list such as ARRAY['a', 'b'] or '{a,b}'."));
    return Stream.of(text.substring(1, text.length() - 1).split(","))
        .filter(key -> !key.isBlank())
        .map(key -> Trees.literal(key.strip(), position))
        .toList();
  }

  /** To contain an object is to contain each of its members. */
  private void addLeaves(List<String> path, JsonNode value, List<SqlNode> tests) {
    if (!value.isObject() || value.isEmpty()) {
      tests.add(leaf(path, value));
      return;
    }
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      List<String> longer = Stream.concat(path.stream(), Stream.of(member.getKey())).toList();
      addLeaves(longer, member.getValue(), tests);
    }
  }

  private SqlNode leaf(List<String> path, JsonNode value) {
    JsonNode nested = value;
    for (int i = path.size() - 1; i >= 0; i--) {
      nested = JsonMapper.shared().createObjectNode().set(path.get(i), nested);
    }
    SqlNode part = Trees.literal(nested.toString(), position);
    SqlNode contained = Functions.call("jsonb_contains", position, stored(), part);
    if (path.isEmpty() || value.isContainer() || value.isNull()) {
      return contained;
    }
    String key = String.join(".", path);
    SqlNode text = Trees.literal(value.asString(), position);
    SqlNode equal = call(AND, call(EQUALS, found(key), text), call(IS_NOT_NULL, found(key)));
    // A string has one spelling, so the equality is necessary, and accelerators can serve it.
    return value.isString() && path.size() == 1
        ? call(AND, equal, call(OR, contained, isNotStored(key)))
        : call(OR, contained, call(AND, isNotStored(key), equal));
  }

  private boolean isAttributes() {
    return Trees.isColumn(json, DocMapping.ATTRIBUTES);
  }

  /** The value as it is stored. Where a row has no attributes, it has none of any name. */
  private SqlNode stored() {
    return isAttributes()
        ? Functions.call("coalesce", position, column(), Trees.literal("{}", position))
        : json;
  }

  private SqlNode column() {
    return SqlNode.clone(json);
  }

  private SqlNode found(String key) {
    return JsonPaths.member(column(), List.of(key), position);
  }

  private SqlNode isNotStored(String key) {
    return call(IS_NULL, JsonPaths.member(stored(), List.of(key), position));
  }

  private SqlCall call(SqlOperator operator, SqlNode... operands) {
    return operator.createCall(position, operands);
  }

  private static SiglakeException notJson(SqlNode part, String text) {
    return SqlErrors.at(
        part,
        "'%s' is not JSON. Its keys and strings go in double quotes, as in '{\"a\": \"b\"}'.",
        text);
  }
}
