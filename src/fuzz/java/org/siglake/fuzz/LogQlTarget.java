package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.Expression;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.pipeline.Stage;
import org.siglake.logql.syntax.LogQl;
import org.siglake.logql.text.LabelNames;

/**
 * LogQL's parser, with its templates and its parsers of lines. The first line of an input is a
 * query, which is refused as invalid or else runs on the other lines without a failure.
 */
final class LogQlTarget extends Target {
  @Override
  void check(byte[] input) {
    List<String> lines = Splitter.on('\n').limit(8).splitToList(new String(input, UTF_8));
    Expression query;
    try {
      query = LogQl.parse(lines.get(0));
    } catch (SiglakeException refusal) {
      assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(ErrorCode.INVALID_INPUT);
      return;
    }
    assertThat(LogQl.parse(" " + lines.get(0) + "\n# a comment")).hasSameClassAs(query);
    if (query instanceof LogSelection logs) {
      lines.forEach(line -> checkStages(logs, line));
    }
  }

  /** A template may make as long a text for each line as its limit allows. */
  @Override
  long maxAllocation(byte[] input) {
    return super.maxAllocation(input)
        * Math.max(1, StringUtils.countMatches(new String(input, UTF_8), "_format"));
  }

  /** What a stage says of itself decides what is left to SQL, so it must be true. */
  private static void checkStages(LogSelection logs, String line) {
    Entry entry = new Entry(1_790_000_000_000_000_000L, line);
    entry.store("a", "stream", true);
    entry.store("n", "7", false);
    for (Stage stage : logs.stages()) {
      Map<String, String> labels = Map.copyOf(entry.labels());
      String text = entry.line();
      boolean passes = stage.process(entry);
      assertThat(passes || stage.dropsLines()).isTrue();
      assertThat(entry.line().equals(text) || stage.changesLine()).isTrue();
      assertThat(Sets.symmetricDifference(labels.entrySet(), entry.labels().entrySet()))
          .allMatch(label -> stage.mayChange(label.getKey()) && LabelNames.isValid(label.getKey()));
    }
  }
}
