package org.siglake.cli;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.siglake.client.Console;
import org.siglake.client.Endpoint;
import org.siglake.client.ImportOptions;
import org.siglake.client.Importer;
import org.siglake.client.Terminal;
import org.siglake.mapping.IndexId;
import org.siglake.platform.SiglakeException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "import",
    description = "Sends log files, as plain text or NDJSON and gzipped or not, to a server.",
    sortOptions = false)
final class ImportCommand implements Callable<Integer> {
  private static final int MIN_YEAR = 1900;
  private static final int MAX_YEAR = 2199;

  @Spec private CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "A file, or - for standard input.")
  private List<Path> files;

  @Option(
      names = "--index",
      required = true,
      paramLabel = "ID",
      description = "The index to write to. A missing one is created in the shape of events.")
  private String index;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description = "The zone of times that have none, as Europe/Paris or +02:00. Default: UTC.")
  private @Nullable String timezone;

  @Option(
      names = "--year",
      paramLabel = "YEAR",
      description =
          "The year of the first line, if times have none."
              + " Default: the latest that keeps the log out of the future.")
  private @Nullable Integer year;

  @Option(
      names = "--endpoint",
      defaultValue = "http://localhost:8088",
      paramLabel = "URL",
      description = "The server's ingest address. Default: ${DEFAULT-VALUE}.")
  private String endpoint;

  @Option(
      names = "--query-endpoint",
      defaultValue = "http://localhost:8089",
      paramLabel = "URL",
      description = "Its query address, where indexes are managed. Default: ${DEFAULT-VALUE}.")
  private String queryEndpoint;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "A bearer token. Default: the variable SIGLAKE_TOKEN.")
  private @Nullable String token = System.getenv("SIGLAKE_TOKEN");

  @Override
  public Integer call() {
    PrintWriter err = spec.commandLine().getErr();
    ImportOptions options = options(err);
    PrintWriter progress = Terminal.isStandardError() ? err : new PrintWriter(Writer.nullWriter());
    Console console = new Console(System.in, spec.commandLine().getOut(), err, progress);
    return new Importer(options, console).importAll(files) ? 0 : 1;
  }

  private ImportOptions options(PrintWriter err) {
    try {
      return new ImportOptions(
          new Endpoint(endpoint, "--endpoint", token, err),
          new Endpoint(queryEndpoint, "--query-endpoint", token, err),
          indexId(),
          zone(),
          firstYear(),
          Clock.systemUTC());
    } catch (IllegalArgumentException | SiglakeException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  private IndexId indexId() {
    IndexId id = new IndexId(index);
    if (id.isSystemTable()) {
      throw invalid("--index", "only Siglake itself writes to " + id);
    }
    return id;
  }

  private @Nullable ZoneId zone() {
    try {
      return timezone == null ? null : ZoneId.of(timezone);
    } catch (DateTimeException e) {
      throw invalid(
          "--timezone", "\"%s\" is not a zone such as Europe/Paris or +02:00".formatted(timezone));
    }
  }

  private @Nullable Integer firstYear() {
    if (year != null && (year < MIN_YEAR || year > MAX_YEAR)) {
      throw invalid("--year", "%s is not between %s and %s".formatted(year, MIN_YEAR, MAX_YEAR));
    }
    return year;
  }

  private ParameterException invalid(String flag, String problem) {
    return new ParameterException(
        spec.commandLine(), "Invalid value for %s: %s.".formatted(flag, problem));
  }
}
