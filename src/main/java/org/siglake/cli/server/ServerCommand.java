package org.siglake.cli.server;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.siglake.compaction.drain.Compactor;
import org.siglake.errors.ErrorCode;
import org.siglake.platform.Roles;
import org.siglake.platform.ServerSettings;
import org.siglake.retention.RetentionRun;
import org.siglake.retention.RetentionSettings;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.security.IdentitySettings;
import org.siglake.settings.SettingSource;
import org.siglake.settings.Settings;
import org.siglake.settings.Values;
import org.siglake.storage.StorageSettings;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that starts some of the roles, with the settings that the modules declare. */
@Command(
    showDefaultValues = true,
    footer = {
      "%nEach flag has a variable: --data-dir is SIGLAKE_DATA_DIR.",
      "The settings of the other roles are accepted too; `serve --help` lists all."
    })
public abstract class ServerCommand implements Callable<Integer>, ProcessOwner {
  @Spec protected CommandSpec spec;

  public abstract Set<String> roles();

  /** Whether the process listens and runs until it is stopped. */
  protected boolean listens() {
    return true;
  }

  /** What the command itself decides, by name, whatever the sources say. */
  Map<String, String> overrides() {
    return Map.of();
  }

  /** One module's record, from the flags, the variables and the file. */
  public final <T> T settings(Class<T> type) {
    return settings().bind(type);
  }

  /** Every module's record, so that a wrong value is refused before anything is done. */
  final List<?> allSettings() {
    return Settings.records().stream().map(settings()::bind).toList();
  }

  final SettingOptions options() {
    return (SettingOptions) spec.defaultValueProvider();
  }

  private Settings settings() {
    Map<String, SettingSource.Entry> own = new HashMap<>();
    overrides()
        .forEach((name, text) -> own.put(name, new SettingSource.Entry(List.of(text), null)));
    List<SettingSource> sources = new ArrayList<>(options().sources());
    sources.add(0, new SettingSource(own));
    return new Settings(sources);
  }

  @Override
  public final void prepareProcess(List<String> arguments) {
    Platform.require();
    Relaunch.within(settings(ServerSettings.class).memory(), arguments);
    NativeLibraries.load(roles());
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler(ServerCommand::threadDied);
    Server server = Server.start(this);
    announce(server);
    run(server);
    return 0;
  }

  void announce(Server server) {
    Map<String, String> lines = new LinkedHashMap<>(server.addresses());
    boolean open = server.context().getBean(IdentitySettings.class).isOpen();
    lines.put("tokens", open ? "not asked for" : "required");
    lines.put(
        "retention",
        roles().contains(Roles.COMPACTOR)
            ? server.context().getBean(RetentionSettings.class).describe()
            : "up to the compactor, which states it when it starts");
    lines.put("data", server.context().getBean(StorageSettings.class).dataDirectory().toString());
    PrintWriter out = spec.commandLine().getOut();
    out.println("Siglake is ready.");
    lines.forEach((name, value) -> out.printf("  %-9s %s%n", name, value));
  }

  /** What the command does until a signal, at which Spring's shutdown hook closes the server. */
  void run(Server server) throws InterruptedException {
    Thread.currentThread().join();
  }

  /**
   * Without one of its threads a server may hang for ever. The WAL makes it safe to end at once.
   */
  private static void threadDied(Thread thread, Throwable cause) {
    try {
      LoggerFactory.getLogger(ServerCommand.class)
          .error("The thread {} died.", thread.getName(), cause);
    } finally {
      if (cause instanceof OutOfMemoryError) {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  @Command(name = "serve", description = "Runs everything in one process.")
  public static final class Serve extends ServerCommand {
    @Override
    public Set<String> roles() {
      return Set.of(Roles.INGEST, Roles.COMPACTOR, Roles.QUERY);
    }
  }

  @Command(name = "ingest-server", description = "Takes OTLP and bulk requests into the WAL.")
  public static final class IngestServer extends ServerCommand {
    @Option(
        names = "--with-compactor",
        description = "Run the compactor too, whose flags `compactor --help` lists.")
    private boolean withCompactor;

    @Override
    public Set<String> roles() {
      return withCompactor ? Set.of(Roles.INGEST, Roles.COMPACTOR) : Set.of(Roles.INGEST);
    }
  }

  @Command(name = "compactor", description = "Commits the WAL's sealed segments to their tables.")
  public static final class CompactorServer extends ServerCommand {
    @Option(
        names = "--once",
        description = "Commit what is sealed, run the delete tasks, apply retention, and exit.")
    private boolean once;

    @Override
    public Set<String> roles() {
      return Set.of(Roles.COMPACTOR);
    }

    @Override
    protected boolean listens() {
      return !once;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
      if (!once) {
        return super.call();
      }
      try (Server server = Server.start(this)) {
        if (!server.context().getBean(Compactor.class).drainAll()) {
          throw ErrorCode.INTERNAL.error(
              "Some segments could not be committed; the log above says why.");
        }
        if (!server.context().getBean(DeleteRunner.class).runAll()) {
          throw ErrorCode.INTERNAL.error(
              "Some delete tasks could not be run; the log above says why.");
        }
        PrintWriter out = spec.commandLine().getOut();
        RetentionRun sweep = server.context().getBean(RetentionRun.class);
        if (!sweep.run(tenant -> true, expired -> out.println(expired.describe("expired")))) {
          throw ErrorCode.INTERNAL.error("Some tables could not be swept; the log above says why.");
        }
      }
      return 0;
    }
  }

  @Command(name = "query-server", description = "Answers SQL and manages indexes.")
  public static final class QueryServer extends ServerCommand {
    @Option(
        names = "--query-wal-buffer-dir",
        paramLabel = "DIR",
        converter = Directory.class,
        description = "The WAL that queries read, in place of --wal.")
    private @Nullable Path bufferDirectory;

    @Option(
        names = "--query-wal-buffer",
        defaultValue = "true",
        arity = "0..1",
        fallbackValue = "true",
        paramLabel = "BOOL",
        description = "Let queries see the rows of the WAL before their commit.")
    private Boolean readsWal;

    @Override
    public Set<String> roles() {
      return Set.of(Roles.QUERY);
    }

    @Override
    Map<String, String> overrides() {
      return bufferDirectory == null
          ? Map.of("reads-wal", readsWal.toString())
          : Map.of("reads-wal", readsWal.toString(), "wal", bufferDirectory.toString());
    }
  }

  static final class Directory implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) throws Exception {
      return SettingOptions.checked(new Values.Directory()::convert).convert(text);
    }
  }
}
