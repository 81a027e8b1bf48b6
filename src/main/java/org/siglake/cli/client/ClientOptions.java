package org.siglake.cli.client;

import org.jspecify.annotations.Nullable;
import org.siglake.client.Endpoint;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands that call a server have in common. */
final class ClientOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "A bearer token. Default: the variable SIGLAKE_TOKEN.")
  private @Nullable String token = System.getenv("SIGLAKE_TOKEN");

  /** The server at the URL that a flag gave. */
  Endpoint endpoint(String url, String flag) {
    try {
      return new Endpoint(url, flag, token, spec.commandLine().getErr());
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }
}
