package org.siglake.logql.pipeline;

import java.util.List;
import java.util.stream.Stream;

/** A query for lines: the streams that a selector matches, through a pipeline. */
public record LogSelection(List<LabelMatcher> selector, List<Stage> stages) implements Expression {
  public LogSelection then(Stage... more) {
    return new LogSelection(selector, Stream.concat(stages.stream(), Stream.of(more)).toList());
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
