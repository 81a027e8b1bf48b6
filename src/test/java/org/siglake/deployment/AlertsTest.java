package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("services")
class AlertsTest {
  private static final Path CASES =
      Path.of("src/test/resources/org/siglake/deployment/alerts-test.yml");

  @Test
  void eachAlertFiresWhenItShouldAndNotBefore() throws IOException {
    assertThat(Tool.output("promtool", "test", "rules", CASES.toString())).contains("SUCCESS");
    assertThat(MetricNames.all(Pattern.compile("alertname: (\\w+)"), Files.readString(CASES)))
        .containsExactlyInAnyOrderElementsOf(alerts());
  }

  @Test
  void theManualSaysWhatToDoForEachAlert() throws IOException {
    String manual = Files.readString(Path.of("docs/operations.md"));
    assertThat(MetricNames.all(Pattern.compile("(?m)^### (Siglake\\w+)$"), manual))
        .containsExactlyInAnyOrderElementsOf(alerts());
  }

  private static List<String> alerts() throws IOException {
    return Monitoring.rules().findValuesAsString("alert");
  }
}
