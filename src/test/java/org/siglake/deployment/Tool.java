package org.siglake.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.siglake.testing.JarServer;
import org.siglake.testing.JarServer.Run;

/** Runs another program, with none of this user's settings for Kubernetes, Docker or AWS. */
final class Tool {
  private Tool() {}

  /** The output of a command that must succeed. */
  static String output(String... command) throws IOException {
    return output(Map.of(), List.of(command));
  }

  static String output(Map<String, String> environment, List<String> command) throws IOException {
    Run run = run(environment, command);
    assertThat(run.status()).as("%s%n%s", command, run.output()).isZero();
    return run.output();
  }

  static Run run(Map<String, String> environment, List<String> command) throws IOException {
    return JarServer.run(builder(environment, command));
  }

  static ProcessBuilder builder(Map<String, String> environment, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("HOME", Path.of("target/tool-home").toAbsolutePath().toString());
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    return builder;
  }
}
