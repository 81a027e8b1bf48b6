package org.siglake.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.Promotion;

/** Columns to add to one state of a table, each with the next free field id. Not thread-safe. */
public final class SchemaChange {
  private final TableState seen;
  private final List<String> added = new ArrayList<>();
  private final List<String> refused = new ArrayList<>();
  private TableMetadata next;

  /** Starts with the columns that the table's config asks for and its schema lacks. */
  public SchemaChange(TableState seen) {
    this.seen = seen;
    this.next = seen.metadata();
    if (!seen.id().isSystemTable() && seen.schema().findField(DocMapping.ATTRIBUTES) == null) {
      next =
          TableSchemas.withColumn(DocMapping.ATTRIBUTES, FieldType.JSON, ClockSkew.notAhead(next));
      added.add(DocMapping.ATTRIBUTES);
    }
  }

  /** Adds a promoted column, or returns false and notes why the table cannot take it. */
  public boolean promote(Promotion promotion) {
    Optional<String> obstacle = Promotions.obstacle(next, promotion);
    if (obstacle.isPresent()) {
      refused.add("Cannot promote %s: %s.".formatted(promotion, obstacle.get()));
      return false;
    }
    next = Promotions.with(promotion, ClockSkew.notAhead(next));
    added.add(promotion.column());
    return true;
  }

  /** The names of the new columns. */
  public List<String> added() {
    return List.copyOf(added);
  }

  /** A sentence for each promotion that was refused. */
  public List<String> refused() {
    return List.copyOf(refused);
  }

  TableState seen() {
    return seen;
  }

  TableMetadata next() {
    return next;
  }
}
