package org.siglake.table;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lets a table take commits after the clock has stepped back. Iceberg refuses a commit that is over
 * a minute older than the table's last, so one made under a wrong date would stop the table until
 * that date.
 */
final class ClockSkew {
  private static final Logger LOG = LoggerFactory.getLogger(ClockSkew.class);
  private static final Duration TOLERANCE = Duration.ofSeconds(30);
  private static final String TIME = "timestamp-ms";
  private static final String LAST_UPDATE = "last-updated-ms";

  private ClockSkew() {}

  /** Commits the table's metadata with the present in the place of each time in the future. */
  static void repair(TableOperations table) {
    TableMetadata base = table.current();
    // The clock that Iceberg reads, which cannot be replaced.
    long now = System.currentTimeMillis();
    Duration lead = lead(base, now);
    if (lead.compareTo(TOLERANCE) > 0) {
      LOG.warn(
          "The last commit to {} is {} s ahead of this clock. Its times are set back.",
          base.location(),
          lead.toSeconds());
      try {
        table.commit(base, noLaterThan(now, base));
      } catch (CommitFailedException e) {
        LOG.debug("Another commit to {} came first", base.location(), e);
        table.refresh();
      }
    }
  }

  /**
   * Metadata that Iceberg will build on. If that takes other times, what is built loses its race to
   * the {@link #repair}, and its author starts again from the repaired table.
   */
  static TableMetadata notAhead(TableMetadata metadata) {
    long now = System.currentTimeMillis();
    return lead(metadata, now).compareTo(TOLERANCE) > 0 ? noLaterThan(now, metadata) : metadata;
  }

  private static Duration lead(TableMetadata metadata, long now) {
    return Duration.ofMillis(latestTime(metadata) - now);
  }

  private static long latestTime(TableMetadata metadata) {
    return Stream.concat(
            metadata.snapshotLog().stream().map(HistoryEntry::timestampMillis),
            metadata.previousFiles().stream().map(TableMetadata.MetadataLogEntry::timestampMillis))
        .reduce(metadata.lastUpdatedMillis(), Math::max);
  }

  /** By way of JSON, as Iceberg's builder can change no time. */
  private static TableMetadata noLaterThan(long millis, TableMetadata base) {
    ObjectNode json = (ObjectNode) JsonMapper.shared().readTree(TableMetadataParser.toJson(base));
    json.put(LAST_UPDATE, millis);
    for (String list : List.of("snapshots", "snapshot-log")) {
      for (JsonNode entry : json.path(list)) {
        ((ObjectNode) entry).put(TIME, Math.min(millis, entry.path(TIME).asLong()));
      }
    }
    // Iceberg deletes the file of an entry whose time has changed, so the log starts afresh.
    json.putArray("metadata-log")
        .addObject()
        .put(TIME, millis)
        .put("metadata-file", base.metadataFileLocation());
    return TableMetadataParser.fromJson(json.toString());
  }
}
