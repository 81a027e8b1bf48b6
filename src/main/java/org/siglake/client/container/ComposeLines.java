package org.siglake.client.container;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;

/** The output of {@code docker compose logs}, whose lines begin with their container's name. */
record ComposeLines(LineSource lines) implements LineSource {
  private static final Pattern PREFIX =
      Pattern.compile(
          """
          (?:\\e\\[[\\d;]*+m)*+ (?!(?i:trace|debug|info|warn|warning|error|fatal)\\ )
          (?<container>(?<service>[A-Za-z][\\w.-]{0,127}?)(?<replica>[-_]\\d+)?) (?<padding>\\h+)\\|
          (?:\\e\\[0m)?\\h?(?:\\e\\[0m)?
          (?:(?<time>\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{9}Z)(?:\\ |$))?   # with --timestamps
          """,
          Pattern.COMMENTS);

  /** Other logs begin with a word and a bar too, but neither number nor pad it. */
  static boolean recognises(List<Line> sample) {
    return Containers.most(line -> PREFIX.matcher(line).lookingAt()).test(sample)
        && sample.stream()
            .map(line -> PREFIX.matcher(line.text()))
            .filter(Matcher::lookingAt)
            .anyMatch(it -> it.group("replica") != null || it.group("padding").length() > 1);
  }

  @Override
  public @Nullable Line next() throws IOException {
    for (Line line; (line = lines.next()) != null; ) {
      Matcher prefix = PREFIX.matcher(line.text());
      if (!prefix.lookingAt()) {
        return line;
      }
      String name = prefix.group("container");
      Map<String, String> fields = Map.of("container", DocumentBuilder.string(name));
      Line.Envelope envelope =
          new Line.Envelope(
              prefix.end(), name, prefix.group("service"), prefix.group("time"), fields);
      if (!line.text().substring(prefix.end()).isBlank()) {
        return Line.of(line.number(), line.text(), envelope);
      }
    }
    return null;
  }
}
