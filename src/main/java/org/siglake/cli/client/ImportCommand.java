package org.siglake.cli.client;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.cli.server.Platform;
import org.siglake.cli.server.Relaunch;
import org.siglake.client.Console;
import org.siglake.client.ImportOptions;
import org.siglake.client.Importer;
import org.siglake.client.Terminal;
import org.siglake.client.format.FileFormat;
import org.siglake.client.records.NumberStyle;
import org.siglake.client.records.RecordOptions;
import org.siglake.client.time.DateOrder;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimePattern;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.platform.MemoryBudget;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@Command(
    name = "import",
    description = "Sends log files, JSON or CSV, compressed or not, to a server.",
    sortOptions = false)
public final class ImportCommand implements ClientCommand {
  private static final int MIN_YEAR = 1900;
  private static final int MAX_YEAR = 2199;

  @Spec private CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "A file, or - for standard input.")
  private List<Path> files;

  @Option(
      names = "--index",
      required = true,
      paramLabel = "ID",
      description = "The index to write to. A missing one is created to fit the first file.")
  private String index;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}. Default: told from each file.")
  private @Nullable FileFormat format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "As Shift_JIS or windows-1251. Default: Unicode if it is, else windows-1252.")
  private @Nullable Charset encoding;

  @Option(
      names = "--time-field",
      split = ",",
      paramLabel = "NAME",
      description = "The column or key that holds the time. Several are joined by spaces.")
  private List<String> timeFields = new ArrayList<>();

  @Option(
      names = "--time-format",
      paramLabel = "PATTERN",
      description = "How times are written, as 'dd/MM/yyyy HH:mm', '%%d/%%m/%%Y %%H:%%M' or excel.")
  private @Nullable String timeFormat;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "How to read a date such as 01/03/24: ${COMPLETION-CANDIDATES}.")
  private @Nullable DateOrder dateOrder;

  @Option(names = "--no-time", description = "Give the rows of CSV or JSON the time of the import.")
  private boolean untimed;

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
      names = "--separator",
      paramLabel = "CHARACTER",
      description = "What separates the fields of CSV: one character, or tab.")
  private @Nullable String separator;

  @Option(
      names = "--header-line",
      paramLabel = "NUMBER",
      description = "The line of CSV that names the columns, or 0 if none does.")
  private @Nullable Integer headerLine;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "Whether CSV writes a half as 0.5 or as 0,5.")
  private @Nullable NumberStyle decimal;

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

  @Mixin private ClientOptions client;

  @Override
  public void prepareProcess(List<String> arguments) {
    Platform.require();
    // Or the heap would grow with an import's garbage, to a quarter of the machine.
    Relaunch.within(new MemoryBudget(DataSize.ofGigabytes(2)), arguments);
  }

  @Override
  public Integer call() {
    PrintWriter err = spec.commandLine().getErr();
    ImportOptions options = options();
    requireBothEndpoints(options.index());
    PrintWriter progress = Terminal.isStandardError() ? err : new PrintWriter(Writer.nullWriter());
    Console console = new Console(System.in, spec.commandLine().getOut(), err, progress);
    return new Importer(options, console).importAll(files) ? 0 : 1;
  }

  private ImportOptions options() {
    try {
      return new ImportOptions(
          client.endpoint(endpoint, "--endpoint"),
          client.endpoint(queryEndpoint, "--query-endpoint"),
          indexId(),
          format,
          encoding,
          new RecordOptions(separator(), headerLine(), decimal, untimed),
          time());
    } catch (SiglakeException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  /** With one at its default, the index would be made on one server and filled on another. */
  private void requireBothEndpoints(IndexId id) {
    ParseResult given = spec.commandLine().getParseResult();
    boolean ingest = given.hasMatchedOption("--endpoint");
    boolean query = given.hasMatchedOption("--query-endpoint");
    if (query && !ingest) {
      throw missing("--endpoint", "--query-endpoint", "the rows would go to " + endpoint);
    }
    if (ingest && !query && !id.equals(IndexId.EVENTS)) {
      throw missing(
          "--query-endpoint", "--endpoint", "the index would be looked up at " + queryEndpoint);
    }
  }

  private ParameterException missing(String flag, String partner, String consequence) {
    return new ParameterException(
        spec.commandLine(), "Give %s along with %s, or %s.".formatted(flag, partner, consequence));
  }

  private IndexId indexId() {
    IndexId id = new IndexId(index);
    if (id.isSystemTable()) {
      throw invalid("--index", "only Siglake itself writes to " + id);
    }
    return id;
  }

  private TimeOptions time() {
    if (untimed && (timeFormat != null || !timeFields.isEmpty())) {
      throw invalid("--no-time", "it cannot go with --time-field or --time-format");
    }
    try {
      TimePattern pattern = timeFormat == null ? null : new TimePattern(timeFormat);
      return new TimeOptions(
          timeFields, pattern, dateOrder, zone(), firstYear(), Clock.systemUTC());
    } catch (IllegalArgumentException | DateTimeException e) {
      throw invalid(
          "--time-format",
          "\"%s\". %s. Write it as in \"yyyy-MM-dd HH:mm:ss\", minding the letter case"
              .formatted(timeFormat, e.getMessage()));
    }
  }

  private @Nullable Character separator() {
    if (separator == null) {
      return null;
    }
    if (separator.equals("tab") || separator.equals("\\t")) {
      return '\t';
    }
    if (separator.length() != 1 || "\"\r\n".contains(separator)) {
      throw invalid("--separator", "give one character that is not a quote, or tab");
    }
    return separator.charAt(0);
  }

  private @Nullable Integer headerLine() {
    if (headerLine != null && headerLine < 0) {
      throw invalid("--header-line", "lines count from 1, and 0 means that there is no header");
    }
    return headerLine;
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
