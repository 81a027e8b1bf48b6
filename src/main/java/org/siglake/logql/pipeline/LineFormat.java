package org.siglake.logql.pipeline;

import org.siglake.logql.template.Template;
import org.siglake.logql.template.TemplateException;
import org.siglake.logql.text.LabelNames;

/** Replaces the line. It stays as it is, with an error, if the template fails. */
public record LineFormat(Template template) implements Stage {
  static final String ERROR = "TemplateFormatErr";

  @Override
  public boolean process(Entry entry) {
    try {
      entry.setLine(template.render(entry.labels(), entry.line(), entry.nanos()));
    } catch (TemplateException e) {
      entry.fail(ERROR, String.valueOf(e.getMessage()));
    }
    return true;
  }

  @Override
  public Demand reads() {
    return Demand.of(template);
  }

  @Override
  public boolean mayChange(String label) {
    return LabelNames.isError(label);
  }

  @Override
  public boolean changesLine() {
    return true;
  }
}
