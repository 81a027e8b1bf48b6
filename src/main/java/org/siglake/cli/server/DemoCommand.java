package org.siglake.cli.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.siglake.client.DemoSender;
import org.siglake.client.Endpoint;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Roles;
import org.siglake.security.IdentitySettings;
import org.siglake.storage.StorageSettings;
import org.springframework.boot.SpringApplication;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

@Command(
    name = "demo",
    description = {
      "Runs a server with made-up logs and traces that hold an incident.",
      "Its data is temporary, unless --data-dir names an empty directory."
    })
public final class DemoCommand extends ServerCommand {
  /**
   * Made-up rows must not reach real storage, and the sender has no way to get a token or trust.
   */
  private static final List<String> REFUSED =
      List.of("wal", "warehouse", "catalog-uri", "oidc-issuer", "auth-tokens-file", "tls-cert");

  private Map<String, String> overrides = Map.of();

  @Override
  public Set<String> roles() {
    return Set.of(Roles.INGEST, Roles.COMPACTOR, Roles.QUERY);
  }

  @Override
  Map<String, String> overrides() {
    return overrides;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (String name : REFUSED) {
      if (options().sources().stream().anyMatch(source -> source.entries().containsKey(name))) {
        throw new ParameterException(
            spec.commandLine(),
            "The demo does not take --%s. Leave out the flag and its variable.".formatted(name));
      }
    }
    chooseDirectory();
    return super.call();
  }

  @Override
  void run(Server server) throws InterruptedException {
    CountDownLatch stopping = new CountDownLatch(1);
    server
        .context()
        .addApplicationListener(
            event -> {
              if (event instanceof ContextClosedEvent) {
                stopping.countDown();
              }
            });
    PrintWriter out = spec.commandLine().getOut();
    DemoSender sender = new DemoSender(ingestEndpoint(server), Clock.systemUTC());
    try {
      out.printf("%nSending the logs and traces of a web shop...%n");
      sender.catchUp();
      out.printf(
          "Customers could not pay about half an hour ago. Find out why at %s/%n",
          server.addresses().get("query"));
      while (!stopping.await(1, TimeUnit.SECONDS)) {
        sender.catchUp();
      }
    } catch (SiglakeException e) {
      if (stopping.getCount() > 0) {
        throw e;
      }
    }
  }

  private Endpoint ingestEndpoint(Server server) {
    List<String> tokens = server.context().getBean(IdentitySettings.class).tokens();
    return new Endpoint(
        requireNonNull(server.addresses().get("ingest")),
        "--ingest-port",
        tokens.isEmpty() ? null : tokens.get(0),
        spec.commandLine().getErr());
  }

  private void chooseDirectory() throws IOException {
    // A wrong call must leave no directory behind.
    allSettings();
    Path directory = settings(StorageSettings.class).dataDirectory();
    if (!spec.commandLine().getParseResult().hasMatchedOption("--data-dir")) {
      Path temporary = Files.createTempDirectory("siglake-demo-");
      overrides = Map.of("data-dir", temporary.toString());
      // These run after the server has closed.
      SpringApplication.getShutdownHandlers()
          .add(() -> FileSystemUtils.deleteRecursively(temporary.toFile()));
    } else if (Files.exists(directory)) {
      try (Stream<Path> entries = Files.list(directory)) {
        if (entries.findAny().isPresent()) {
          throw new ParameterException(
              spec.commandLine(),
              ("--data-dir: %s is not empty, and the demo would mix its rows with what is there."
                      + " Name another directory, or use `siglake serve` on this one.")
                  .formatted(directory));
        }
      }
    }
  }
}
