package org.siglake.logql.pipeline;

import java.util.List;

/** A query for lines: the streams that a selector matches, through a pipeline. */
public record LogSelection(List<LabelMatcher> selector, List<Stage> stages) implements Expression {
  /** Every line of the streams that a selector matches. */
  public static LogSelection of(List<LabelMatcher> selector) {
    return new LogSelection(selector, List.of());
  }

  /** Runs the stages on a line, and tells whether it passes them. */
  public static boolean process(List<Stage> stages, Entry entry) {
    for (Stage stage : stages) {
      if (!stage.process(entry)) {
        return false;
      }
    }
    return true;
  }
}
