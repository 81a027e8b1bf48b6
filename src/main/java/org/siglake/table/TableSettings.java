package org.siglake.table;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.siglake.datafile.WriteOptions;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.Promotion;
import org.siglake.platform.MemoryBudget;
import org.siglake.settings.Flag;
import org.siglake.settings.InvalidSettingException;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.convert.converter.Converter;

/** What goes into new data files, and into every tenant's {@code events}. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(COMPACTOR)
public record TableSettings(
    @DefaultValue("true")
        @Flag(help = "Build search accelerators in each new file, and not only when it is merged.")
        boolean indexAtFlush,
    @DefaultValue("true") @Flag(help = "Count an inverted index among the search accelerators.")
        boolean invertedIndex,
    @UsedBy({COMPACTOR, QUERY, "migrate-schema"})
        @Name("promote-attr")
        @DefaultValue
        @Flag(
            help = "Copy an attribute of events into a string, int, float or bool column.",
            label = "NAME:COLUMN:TYPE",
            converter = Declaration.class)
        List<Promotion> declaredPromotions,
    @DefaultValue("false")
        @Flag(help = "Also write Parquet's own bloom filters, for other engines.")
        boolean parquetBlooms) {

  public TableSettings {
    Set<String> attributes = new HashSet<>();
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    declaredPromotions = declaredPromotions.stream().distinct().toList();
    for (Promotion promotion : declaredPromotions) {
      if (!attributes.add(promotion.attribute()) || !columns.add(promotion.column())) {
        throw new InvalidSettingException(
            "--promote-attr %s repeats the attribute or the column of another."
                .formatted(promotion));
      }
    }
  }

  /** What a rewritten file gets. */
  public WriteOptions.Search search() {
    return invertedIndex
        ? WriteOptions.Search.FILTERS_AND_INVERTED_INDEX
        : WriteOptions.Search.FILTERS;
  }

  public WriteOptions forFlush(IndexConfig config, MemoryBudget memory) {
    boolean indexed = requireNonNullElse(config.indexAtFlush(), indexAtFlush);
    return new WriteOptions(
        indexed ? search() : WriteOptions.Search.NOTHING,
        WriteOptions.Effort.QUICK,
        memory.rowGroupBytes(),
        parquetBlooms);
  }

  public WriteOptions forRewrite(MemoryBudget memory) {
    return new WriteOptions(
        search(), WriteOptions.Effort.THOROUGH, memory.rowGroupBytes(), parquetBlooms);
  }

  static final class Declaration implements Converter<String, Promotion> {
    @Override
    public Promotion convert(String text) {
      Promotion promotion = Promotion.parse(text);
      String column = promotion.column().toLowerCase(Locale.ROOT);
      if (FieldMapping.isReservedName(column)
          || BuiltInTables.EVENTS.docMapping().field(column).isPresent()) {
        throw new IllegalArgumentException("events has a column '%s' of its own".formatted(column));
      }
      return promotion;
    }
  }
}
