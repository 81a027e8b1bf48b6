package org.siglake.sql.duckdb;

import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Turns DuckDB's plan in JSON into indented lines, each an operator and the rows it expects. */
final class OperatorTree {
  /** A plan is as deep as the statement's own limits let it be. */
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
                  .build())
          .build();

  private OperatorTree() {}

  static String describe(String json) {
    StringBuilder text = new StringBuilder();
    append(JSON.readTree(json), "", text);
    return text.toString();
  }

  private static void append(JsonNode operators, String indent, StringBuilder text) {
    for (JsonNode operator : operators) {
      String rows = operator.at("/extra_info/Estimated Cardinality").asString("");
      text.append(indent).append(operator.path("name").asString("").strip());
      text.append(rows.isEmpty() ? "\n" : " (rows: " + rows + ")\n");
      append(operator.path("children"), indent + "  ", text);
    }
  }
}
