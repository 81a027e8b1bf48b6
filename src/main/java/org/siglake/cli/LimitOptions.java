package org.siglake.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.ContentSettings;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.RedactRule;
import org.siglake.sql.SqlSettings;
import org.siglake.sql.TrinoAddress;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What one request may ask of a server, and which Elasticsearch it may take it for. */
final class LimitOptions {
  @Option(
      names = "--max-body-bytes",
      defaultValue = "100MiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The largest ingest request, after decompression.")
  private DataSize maxBodyBytes;

  @Option(
      names = "--max-document-bytes",
      defaultValue = "16MiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The largest document or log record.")
  private DataSize maxDocumentBytes;

  @Option(
      names = "--max-document-depth",
      defaultValue = "100",
      paramLabel = "N",
      converter = Values.Depth.class,
      description = "How deeply a document may nest.")
  private int maxDocumentDepth;

  @Option(
      names = "--force-timeout-secs",
      defaultValue = "30",
      paramLabel = "N",
      converter = Values.Seconds.class,
      description = "How long a request with commit=force waits for its commit.")
  private Duration forceTimeout;

  @Option(
      names = "--elasticsearch-version",
      defaultValue = "8.19.0",
      paramLabel = "X.Y.Z",
      converter = Version.class,
      description = "The version of Elasticsearch that shippers are told of.")
  private String elasticsearchVersion;

  @Option(
      names = "--redact",
      paramLabel = "RULE",
      description =
          "drop:FIELD or mask:PATTERN, applied to every row before it is stored. Repeat the flag,"
              + " or give one rule a line.",
      showDefaultValue = Visibility.NEVER,
      converter = Rules.class)
  private List<RuleLines> redactions = new ArrayList<>();

  @Option(
      names = "--ignore-pipelines",
      paramLabel = "NAME",
      split = ",",
      description = "Elasticsearch pipelines whose rows are stored although they never run.",
      showDefaultValue = Visibility.NEVER)
  private List<String> ignoredPipelines = new ArrayList<>();

  @Option(
      names = "--max-sql-bytes",
      defaultValue = "1MiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The longest query.")
  private DataSize maxSqlBytes;

  @Option(
      names = "--max-sql-depth",
      defaultValue = "200",
      paramLabel = "N",
      converter = Values.Depth.class,
      description = "How deeply a query may nest.")
  private int maxSqlDepth;

  @Option(
      names = "--max-spill-bytes",
      defaultValue = "10GiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The most that the running queries may spill to disk.")
  private DataSize maxSpillBytes;

  IngestSettings ingest() {
    return new IngestSettings(
        maxBodyBytes, maxDocumentBytes, maxDocumentDepth, forceTimeout, elasticsearchVersion);
  }

  ContentSettings content() {
    return new ContentSettings(
        redactions.stream().flatMap(lines -> lines.rules().stream()).toList(),
        ignoredPipelines.stream().map(String::strip).toList());
  }

  SqlSettings sql(Path spillDirectory, @Nullable TrinoAddress trino) {
    return new SqlSettings(spillDirectory, maxSpillBytes, maxSqlBytes, maxSqlDepth, trino);
  }

  record RuleLines(List<RedactRule> rules) {}

  /** A variable has no other way to hold several rules than on lines. */
  static final class Rules implements ITypeConverter<RuleLines> {
    @Override
    public RuleLines convert(String text) {
      try {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        return new RuleLines(
            (lines.isEmpty() ? List.of(text) : lines).stream().map(RedactRule::parse).toList());
      } catch (SiglakeException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  /** Shippers stop at a version that they cannot parse. */
  static final class Version implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[0-9]+\\.[0-9]+\\.[0-9]+")) {
        throw new TypeConversionException("'%s' is not a version such as 8.19.0".formatted(text));
      }
      return text;
    }
  }
}
