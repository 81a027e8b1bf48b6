package org.siglake.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;

/**
 * Types the page's commands as they stand into one shell, so on the usual ports, and holds each to
 * the output that follows it there.
 */
@Tag("services")
class GettingStartedIT {
  private static final Pattern STEP =
      Pattern.compile("(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?");

  /** Stands for the second terminal, and for Ctrl-C in it. */
  private static final String PREAMBLE =
      """
      set -eu
      stop() { [ -z "${server:-}" ] || { kill "$server"; wait "$server" || true; }; }
      trap stop EXIT
      in_background() {
        stop
        : >server.log
        "$@" >server.log 2>&1 &
        server=$!
        until grep -q 'is ready' server.log; do kill -0 "$server" || { cat server.log; exit 1; }; sleep 0.2; done
      }
      """;

  @Test
  void everyCommandSucceedsAndPrintsWhatThePageShows(@TempDir Path home) throws Exception {
    Files.copy(ArchiveIT.archive(), home.resolve(ArchiveIT.archive().getFileName()));
    List<MatchResult> steps =
        STEP.matcher(Files.readString(Path.of("docs/getting-started.md"))).results().toList();
    StringBuilder script = new StringBuilder(PREAMBLE);
    for (int i = 0; i < steps.size(); i++) {
      String commands = steps.get(i).group(1).replaceFirst("^siglake serve", "in_background $0");
      script.append("{\n%s} >step-%d.out\n".formatted(commands, i));
    }
    // What the page only tells of.
    script.append(
        """
        in_background siglake serve --data-dir restored
        siglake sql --format csv 'SELECT count(*) AS n FROM "*"' >restored.out
        curl -fsS localhost:8089/api/v1/indexes/events localhost:8089/api/v1/alert-rules >>restored.out
        """);

    ProcessBuilder shell =
        new ProcessBuilder("bash", "-c", script.toString())
            .directory(home.toFile())
            .redirectErrorStream(true);
    shell.environment().keySet().retainAll(List.of("PATH", "JAVA_HOME"));
    // With no cache to write, nothing goes on in the background afterwards.
    shell.environment().put("XDG_CACHE_HOME", "/dev/null");
    JarServer.Run run = JarServer.run(shell);

    assertThat(run.status()).as(run.output()).isZero();
    assertThat(steps).filteredOn(step -> step.group(2) != null).hasSize(3);
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).group(2) != null) {
        assertThat(home.resolve("step-" + i + ".out"))
            .content(UTF_8)
            .isEqualToNormalizingNewlines(steps.get(i).group(2));
      }
    }
    assertThat(home.resolve("restored.out"))
        .content(UTF_8)
        .containsPattern("^n\\s+5\\s")
        .contains("1209600", "level:error");
  }
}
