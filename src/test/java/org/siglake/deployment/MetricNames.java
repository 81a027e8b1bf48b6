package org.siglake.deployment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.siglake.testing.TestServer;

/** The names of Siglake's metrics, in the places that must agree on them. */
final class MetricNames {
  private static final Pattern EXPOSED = Pattern.compile("(?m)^# TYPE (siglake_\\w+) ");
  private static final Pattern DOCUMENTED = Pattern.compile("`(siglake_\\w+)`");

  private MetricNames() {}

  static Set<String> exposedBy(TestServer server) {
    Set<String> names =
        all(EXPOSED, TestServer.get(server.addresses().get("metrics") + "/metrics").body());
    // Each histogram comes with such a gauge.
    names.removeIf(name -> name.endsWith("_seconds_max"));
    return names;
  }

  static Set<String> documented() throws IOException {
    return all(DOCUMENTED, Files.readString(Path.of("docs/reference/api.md")));
  }

  /** The first group of each match. */
  static Set<String> all(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
