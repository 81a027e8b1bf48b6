package org.siglake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.siglake.cli.client.ImportCommand;
import org.siglake.cli.client.SearchCommand;
import org.siglake.cli.client.SqlCommand;
import org.siglake.cli.client.TailCommand;
import org.siglake.cli.server.DemoCommand;
import org.siglake.cli.server.ProcessOwner;
import org.siglake.cli.server.ServerCommand;
import org.siglake.cli.server.SettingOptions;
import org.siglake.cli.storage.AuditRotateCommand;
import org.siglake.cli.storage.BackupCommand;
import org.siglake.cli.storage.CheckCommand;
import org.siglake.cli.storage.DropFileCommand;
import org.siglake.cli.storage.MigrateSchemaCommand;
import org.siglake.cli.storage.PurgeDroppedCommand;
import org.siglake.cli.storage.RestoreCommand;
import org.siglake.cli.storage.RetentionSweepCommand;
import org.siglake.cli.storage.SubscribeCommand;
import org.siglake.errors.SiglakeException;
import org.siglake.settings.InvalidSettingException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/**
 * The {@code siglake} command. It exits with 2 if it was called wrongly, and 1 if its job failed.
 */
@Command(
    name = "siglake",
    description =
        "A log store: takes logs from any shipper, answers searches and SQL, keeps Iceberg tables.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpAutoWidth = true,
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          ServerCommand.Serve.class,
          DemoCommand.class,
          ImportCommand.class,
          TailCommand.class,
          SearchCommand.class,
          SqlCommand.class,
          ServerCommand.IngestServer.class,
          ServerCommand.CompactorServer.class,
          ServerCommand.QueryServer.class,
          SubscribeCommand.class,
          CheckCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          DropFileCommand.class,
          MigrateSchemaCommand.class,
          RetentionSweepCommand.class,
          PurgeDroppedCommand.class,
          AuditRotateCommand.class,
          CompletionCommand.class);

  private Main() {}

  public static void main(String[] arguments) {
    CommandLine commandLine =
        commandLine(System.getenv(), commandsFor(arguments))
            .setExecutionStrategy(Main::executeInOwnProcess)
            .setOut(utf8(FileDescriptor.out))
            .setErr(utf8(FileDescriptor.err));
    int status = commandLine.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    commandLine.getOut().flush();
    commandLine.getErr().flush();
    System.exit(status);
  }

  public static CommandLine commandLine(Map<String, String> environment) {
    return commandLine(environment, COMMANDS);
  }

  private static CommandLine commandLine(Map<String, String> environment, List<Class<?>> commands) {
    CommandLine commandLine = new CommandLine(new Main());
    for (Class<?> type : commands) {
      CommandLine command = new CommandLine(type);
      commandLine.addSubcommand(command);
      if (command.getCommand() instanceof ServerCommand server) {
        SettingOptions.addTo(command, server.roles(), environment);
      }
    }
    return commandLine
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::refuse)
        .setExecutionExceptionHandler(Main::fail);
  }

  /** The command that is called, which need not wait for the others to be read, or else all. */
  private static List<Class<?>> commandsFor(String[] arguments) {
    return COMMANDS.stream()
        .filter(
            type ->
                arguments.length > 0
                    && type.getAnnotation(Command.class).name().equals(arguments[0]))
        .findFirst()
        .<List<Class<?>>>map(List::of)
        .orElse(COMMANDS);
  }

  private static int executeInOwnProcess(ParseResult call) {
    UsageErrors.refuseAccidentalHelp(call);
    Integer helped = CommandLine.executeHelpRequest(call);
    if (helped != null) {
      return helped;
    }
    if (!call.hasSubcommand()
        || !(call.subcommand().commandSpec().userObject() instanceof ProcessOwner command)) {
      return new CommandLine.RunLast().execute(call);
    }
    try {
      command.prepareProcess(call.originalArgs());
      return new CommandLine.RunLast().execute(call);
    } catch (InvalidSettingException | SiglakeException e) {
      throw new CommandLine.ExecutionException(
          call.subcommand().commandSpec().commandLine(), e.getMessage(), e);
    } finally {
      command.prepareExit();
    }
  }

  private static int refuse(ParameterException e, String[] arguments) {
    String message = UsageErrors.describe(e, arguments);
    if (e.getCommandLine().getDefaultValueProvider() instanceof SettingOptions options) {
      message += options.originOf(e);
    }
    e.getCommandLine().getErr().println("siglake: " + message);
    return CommandLine.ExitCode.USAGE;
  }

  private static int fail(Exception e, CommandLine command, ParseResult call) throws Exception {
    if (e instanceof InvalidSettingException invalid) {
      return refuse(
          new ParameterException(command, invalid.getMessage()),
          call.originalArgs().toArray(String[]::new));
    }
    if (!(e instanceof SiglakeException)) {
      throw e;
    }
    command.getErr().println("siglake: " + e.getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }

  /** Whatever the locale says: in a container it usually says ASCII. */
  private static PrintWriter utf8(FileDescriptor stream) {
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8)), true);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"siglake " + requireNonNullElse(version, "(not from a jar)")};
    }
  }
}
