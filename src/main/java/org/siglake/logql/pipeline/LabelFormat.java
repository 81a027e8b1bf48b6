package org.siglake.logql.pipeline;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.template.Template;
import org.siglake.logql.template.TemplateException;
import org.siglake.logql.text.LabelNames;

/**
 * Renames labels, and sets others by templates, which all see the labels that the first one saw.
 */
public record LabelFormat(List<Assignment> assignments) implements Stage {
  /** How one label gets its value. */
  public sealed interface Assignment {
    String target();
  }

  public record Rename(String target, String source) implements Assignment {}

  public record Format(String target, Template template) implements Assignment {}

  public LabelFormat {
    Set<String> targets = new HashSet<>();
    for (Assignment assignment : assignments) {
      if (assignment.target().equals(LabelNames.ERROR)) {
        throw SiglakeException.invalid("label_format cannot set %s.", LabelNames.ERROR);
      }
      if (!targets.add(assignment.target())) {
        throw SiglakeException.invalid(
            "One label_format cannot set \"%s\" twice.", assignment.target());
      }
    }
  }

  @Override
  public boolean process(Entry entry) {
    Map<String, String> seen = null;
    for (Assignment assignment : assignments) {
      if (assignment instanceof Format format) {
        seen = seen == null ? Map.copyOf(entry.labels()) : seen;
        try {
          entry.set(format.target, format.template.render(seen, entry.line(), entry.nanos()));
        } catch (TemplateException e) {
          entry.fail(LineFormat.ERROR, String.valueOf(e.getMessage()));
        }
      } else if (assignment instanceof Rename rename && entry.labels().containsKey(rename.source)) {
        String value = entry.label(rename.source);
        entry.removeIf(rename.source::equals);
        entry.set(rename.target, value);
      }
    }
    return true;
  }

  @Override
  public Demand reads() {
    return assignments.stream()
        .map(
            it ->
                it instanceof Format format
                    ? Demand.of(format.template)
                    : Demand.of(List.of(((Rename) it).source)))
        .reduce(Demand.NOTHING, Demand::and);
  }

  @Override
  public boolean mayChange(String label) {
    return assignments.stream()
        .anyMatch(
            it ->
                it.target().equals(label)
                    || (it instanceof Rename rename
                        ? rename.source.equals(label)
                        : LabelNames.isError(label)));
  }
}
