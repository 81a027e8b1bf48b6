package org.siglake.client.container;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import tools.jackson.databind.json.JsonMapper;

/** Gives the lines of a file that the kubelet has named the pod that they are from. */
public record PodLines(LineSource lines, String container, String kubernetes)
    implements LineSource {
  private static final List<Pattern> PATHS =
      Stream.of(
              "/(?<namespace>NAME)_(?<pod>NAME)_[0-9a-f-]{32,36}/(?<container>NAME)/\\d++\\.log[^/]*+$",
              "/(?<pod>NAME)_(?<namespace>NAME)_(?<container>[a-z0-9-]+)-[0-9a-f]{64}\\.log[^/]*+$")
          .map(form -> Pattern.compile(form.replace("NAME", "[a-z0-9.-]++")))
          .toList();

  /** Leaves the lines of any other file as they are. */
  public static IOSupplier<LineSource> of(Path file, IOSupplier<LineSource> log) {
    for (Pattern form : PATHS) {
      Matcher path = form.matcher(file.toAbsolutePath().normalize().toString());
      if (path.find()) {
        // Under the names that Fluent Bit gives them.
        String kubernetes =
            JsonMapper.shared()
                .createObjectNode()
                .put("namespace_name", path.group("namespace"))
                .put("pod_name", path.group("pod"))
                .put("container_name", path.group("container"))
                .toString();
        return () -> new PodLines(log.get(), path.group("container"), kubernetes);
      }
    }
    return log;
  }

  @Override
  public @Nullable Line next() throws IOException {
    Line line = lines.next();
    if (line == null || line.envelope().stream().isEmpty()) {
      return line;
    }
    Line.Envelope runtime = line.envelope();
    Map<String, String> fields = new TreeMap<>(runtime.fields());
    fields.put("kubernetes", kubernetes);
    return new Line(
        line.number(),
        line.text(),
        new Line.Envelope(runtime.start(), runtime.stream(), container, runtime.time(), fields),
        line.fault());
  }
}
