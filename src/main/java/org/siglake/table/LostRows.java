package org.siglake.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.TimeRange;
import org.siglake.wal.Segment;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentSummary;

/**
 * Rows that damage has destroyed. A table keeps the record, in a property, until an operator clears
 * it.
 *
 * @param cause a sentence
 * @param rows null if nobody can tell
 * @param times a range that holds their event times
 */
public record LostRows(String id, String cause, @Nullable Long rows, TimeRange times) {
  private static final String PREFIX = "siglake.lost-rows.v1.";

  /** The id follows from the name of what was lost, so that to record it again adds nothing. */
  public static LostRows in(String name, String cause, @Nullable Long rows, TimeRange times) {
    return new LostRows(
        UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString(), cause, rows, times);
  }

  /** What a damaged segment lacks, if anything. */
  public static Optional<LostRows> in(Segment segment) {
    Salvage salvage = segment.salvage();
    if (salvage == null || !segment.lacksRows()) {
      return Optional.empty();
    }
    return Optional.of(
        in(
            segment.id().fileName(),
            "WAL segment %s of %s is damaged: %s."
                .formatted(segment.id(), segment.lane(), salvage.loss()),
            salvage.lostRows().orElse(null),
            salvage.header().map(SegmentSummary::times).orElse(TimeRange.ALL)));
  }

  static List<LostRows> of(TableMetadata metadata) {
    return metadata.properties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(PREFIX))
        .map(property -> ConfigJson.read(property.getValue().getBytes(UTF_8), LostRows.class))
        .sorted(Comparator.comparing(LostRows::cause))
        .toList();
  }

  /** The table properties that record some losses. */
  public static Map<String, String> properties(List<LostRows> losses) {
    return losses.stream().collect(Collectors.toMap(LostRows::key, ConfigJson::write));
  }

  /** Takes a record out of its table. */
  public void clear(TableEdits edits, TableState table) {
    edits.edit(
        table, base -> TableMetadata.buildFrom(base).removeProperties(Set.of(key())).build());
  }

  private String key() {
    return PREFIX + id;
  }
}
