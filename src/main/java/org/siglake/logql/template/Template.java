package org.siglake.logql.template;

import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.Syntax;

/**
 * A Go text template over the labels of a line. Thread-safe.
 *
 * @param labels those that it names
 * @param readsAllLabels whether it may read others too, as by {@code range .}
 * @param readsEntry whether it reads the line or its time
 */
public record Template(
    Action body, Set<String> labels, boolean readsAllLabels, boolean readsEntry) {
  /** Writes one part of the result. */
  public interface Action {
    void run(Rendering rendering, @Nullable Object dot);
  }

  public static Template parse(String text) {
    try {
      TemplateParser parser =
          Syntax.parser(new TemplateLexer(CharStreams.fromString(text)), TemplateParser::new);
      return new TemplateCompiler(parser.getTokenStream()).compile(parser.template());
    } catch (SiglakeException e) {
      throw SiglakeException.invalid("The template is not valid. %s", e.getMessage());
    }
  }

  /**
   * The text for one line.
   *
   * @throws TemplateException if a function cannot take its arguments
   */
  public String render(Map<String, String> values, String line, long nanos) {
    Rendering rendering = new Rendering(values, line, nanos);
    body.run(rendering, values);
    return rendering.text();
  }
}
