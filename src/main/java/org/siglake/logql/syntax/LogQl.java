package org.siglake.logql.syntax;

import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.pipeline.Expression;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.text.Syntax;

/** Reads the text of a query. A fault is refused with its place. */
public final class LogQl {
  private LogQl() {}

  public static Expression parse(String query) {
    LogQlParser.QueryContext tree = parser(query).query();
    return tree.logs() != null
        ? PipelineSyntax.logs(tree.logs())
        : MetricSyntax.metric(tree.metric(), 0);
  }

  public static LogSelection parseLogs(String query) {
    if (parse(query) instanceof LogSelection logs) {
      return logs;
    }
    throw SiglakeException.invalid(
        "This takes a query for lines, such as {app=\"api\"}, and no metric.");
  }

  /** The matchers between braces, of which there may be none. */
  public static List<LabelMatcher> parseMatchers(String selector) {
    LogQlParser.LogsContext logs = parser(selector).query().logs();
    if (logs == null || logs.selector() == null || !logs.stage().isEmpty()) {
      throw SiglakeException.invalid(
          "This takes only a selector, such as {app=\"api\"}, with nothing after it.");
    }
    return logs.selector().matcher().stream().map(PipelineSyntax::matcher).toList();
  }

  private static LogQlParser parser(String text) {
    return Syntax.parser(new LogQlLexer(CharStreams.fromString(text)), LogQlParser::new);
  }
}
