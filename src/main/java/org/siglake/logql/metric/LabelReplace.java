package org.siglake.logql.metric;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.siglake.logql.scan.LogStore;
import org.siglake.logql.text.Regexes;

/** Sets a label of each series whose other label matches an expression. */
public record LabelReplace(
    Metric operand, String target, String replacement, String source, Pattern regex)
    implements Metric {
  @Override
  public IntFunction<List<Sample>> evaluate(LogStore store, Steps steps) {
    IntFunction<List<Sample>> samples = operand.evaluate(store, steps);
    return step -> samples.apply(step).stream().map(this::replace).toList();
  }

  @Override
  public boolean isSorted() {
    return operand.isSorted();
  }

  private Sample replace(Sample sample) {
    Matcher match = regex.matcher(requireNonNullElse(sample.labels().get(source), ""));
    if (!match.matches()) {
      return sample;
    }
    Map<String, String> labels = new HashMap<>(sample.labels());
    labels.put(target, Regexes.expand(replacement, match));
    return new Sample(Sample.withoutEmpty(labels), sample.value());
  }
}
