package org.siglake.ingest;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.platform.Roles.INGEST;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.settings.Flag;
import org.siglake.settings.Matches;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.convert.converter.Converter;
import org.springframework.util.unit.DataSize;

/** The limits of one request and of one tenant, and what is taken out of rows. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(INGEST)
public record IngestSettings(
    @DefaultValue("100MiB") @Flag(help = "The largest ingest request, after decompression.")
        DataSize maxBodyBytes,
    @DefaultValue("16MiB") @Flag(help = "The largest document or log record.")
        DataSize maxDocumentBytes,
    // Nesting is followed by recursion, so the stack bounds it.
    @DefaultValue("100") @Flag(help = "How deeply a document may nest.", max = 500)
        int maxDocumentDepth,
    @Name("force-timeout-secs")
        @DefaultValue("30")
        @Flag(help = "How long a request with commit=force waits for its commit.", min = 0)
        Duration forceTimeout,
    // Shippers stop at a version that they cannot parse.
    @DefaultValue("8.19.0")
        @Flag(help = "The version of Elasticsearch that shippers are told of.", label = "X.Y.Z")
        @Matches(
            regex = "[0-9]+\\.[0-9]+\\.[0-9]+",
            otherwise = "'%s' is not a version such as 8.19.0")
        String elasticsearchVersion,
    @Name("redact")
        @DefaultValue
        @Flag(
            help =
                "drop:FIELD or mask:PATTERN, applied to every row before it is stored. Repeat the flag, or give one rule a line.",
            label = "RULE",
            converter = Rule.class,
            separator = "[\r\n]")
        List<RedactRule> redactions,
    @Name("ignore-pipelines")
        @DefaultValue
        @Flag(
            help = "Elasticsearch pipelines whose rows are stored although they never run.",
            label = "NAME")
        List<String> ignoredPipelines,
    @DefaultValue("16GiB") @Flag(help = "A tenant's rows in the WAL that are not committed.")
        DataSize maxBacklogBytes,
    @Flag(help = "The same, for one index. Default: 7/8 of --buffer-delta-max-bytes.")
        @Nullable DataSize maxLaneBacklogBytes,
    DataSize bufferDeltaMaxBytes,
    @DefaultValue("10000") @Flag(help = "A tenant's indexes that have rows that are not committed.")
        int maxOpenLanes,
    @DefaultValue("64") @Flag(help = "A tenant's live tails.") int maxStreams,
    @DefaultValue("16MiB")
        @Flag(help = "How far a live tail may fall behind before it misses rows.")
        DataSize streamBufferBytes) {
  public IngestSettings {
    ignoredPipelines = ignoredPipelines.stream().map(String::strip).toList();
  }

  /**
   * The most that one index may have uncommitted. By default it is what queries can read, less room
   * for what other ingest servers write between measurements.
   */
  public DataSize laneBacklog() {
    long readable = bufferDeltaMaxBytes.toBytes();
    return requireNonNullElse(
        maxLaneBacklogBytes,
        readable == 0 ? DataSize.ofGigabytes(4) : DataSize.ofBytes(readable - readable / 8));
  }

  /** Without the rules, which may spell out secrets. */
  @Override
  public String toString() {
    return "IngestSettings[" + redactions.size() + " rules]";
  }

  static final class Rule implements Converter<String, RedactRule> {
    @Override
    public RedactRule convert(String text) {
      return RedactRule.parse(text);
    }
  }
}
