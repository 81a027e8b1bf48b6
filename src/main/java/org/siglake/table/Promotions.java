package org.siglake.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.siglake.datafile.HiddenColumn;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.Promotion;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * A table's promoted columns, as its properties record them: {@code {"ATTRIBUTE": {"column": NAME,
 * "type": TYPE}}}, in the order of their field ids.
 */
final class Promotions {
  static final String BACKFILL_COMPLETE = "siglake.promotion_backfill_complete.v1";

  private static final String PROMOTED = "siglake.promoted.v1";

  private record Target(String column, Promotion.Type type) {}

  private Promotions() {}

  static List<Promotion> of(TableMetadata table) {
    return targets(table).entrySet().stream()
        .map(
            entry ->
                new Promotion(entry.getKey(), entry.getValue().column(), entry.getValue().type()))
        .toList();
  }

  /** Why a table cannot take a promotion. */
  static Optional<String> obstacle(TableMetadata table, Promotion promotion) {
    Target present = targets(table).get(promotion.attribute());
    if (present != null) {
      return Optional.of(
          "the attribute is promoted already, to the %s column \"%s\""
              .formatted(present.type(), present.column()));
    }
    String name = promotion.column();
    boolean taken =
        FieldMapping.isReservedName(name)
            || HiddenColumn.named(name).isPresent()
            || table.schema().caseInsensitiveFindField(name) != null
            || table.spec().partitionType().caseInsensitiveField(name) != null;
    return taken ? Optional.of("the name \"%s\" is taken".formatted(name)) : Optional.empty();
  }

  /** The table with one more promoted column, which its files do not have yet. */
  static TableMetadata with(Promotion promotion, TableMetadata table) {
    Map<String, Target> targets = targets(table);
    targets.put(promotion.attribute(), new Target(promotion.column(), promotion.type()));
    return TableMetadata.buildFrom(
            TableSchemas.withColumn(promotion.column(), promotion.type().fieldType(), table))
        .setProperties(Map.of(PROMOTED, JsonMapper.shared().writeValueAsString(targets)))
        .removeProperties(Set.of(BACKFILL_COMPLETE))
        .build();
  }

  private static Map<String, Target> targets(TableMetadata table) {
    return JsonMapper.shared()
        .readValue(
            table.property(PROMOTED, "{}"), new TypeReference<LinkedHashMap<String, Target>>() {});
  }
}
