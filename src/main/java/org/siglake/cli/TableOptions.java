package org.siglake.cli;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.siglake.compaction.MergeSettings;
import org.siglake.compaction.PromotionSettings;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.Promotion;
import org.siglake.platform.MemoryBudget;
import org.siglake.table.TableSettings;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** What goes into data files, and how the compactor goes on to improve them. */
final class TableOptions {
  @Option(
      names = "--index-at-flush",
      defaultValue = "true",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      converter = Switch.class,
      description = "Build search accelerators in each new file, and not only when it is merged.")
  private Boolean indexAtFlush;

  @Option(
      names = "--inverted-index",
      defaultValue = "true",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      converter = Switch.class,
      description = "Count an inverted index among the search accelerators.")
  private Boolean invertedIndex;

  @Option(
      names = "--parquet-blooms",
      defaultValue = "false",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      converter = Switch.class,
      description = "Also write Parquet's own bloom filters, for other engines.")
  private Boolean parquetBlooms;

  @Option(
      names = "--promote-attr",
      paramLabel = "NAME:COLUMN:TYPE",
      split = ",",
      converter = Declaration.class,
      description = "Copy an attribute of events into a string, int, float or bool column.")
  private List<Promotion> promotions = List.of();

  @Option(
      names = "--index-rebuild",
      defaultValue = "false",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      converter = Switch.class,
      description = "Rewrite files that lack search accelerators, even if they need no merge.")
  private Boolean indexRebuild;

  @Option(
      names = "--merge-target-bytes",
      defaultValue = "64MiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "Merge small files into files of up to this size.")
  private DataSize mergeTargetBytes;

  @Option(
      names = "--merge-quiet-secs",
      defaultValue = "60",
      paramLabel = "N",
      converter = Values.Seconds.class,
      description = "Merge all of a day's small files once it has had no new one for this long.")
  private Duration mergeQuietPeriod;

  @Option(
      names = "--auto-promote-min-pct",
      defaultValue = "0",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "Promote each attribute that this share of the sampled rows has. 0 is off.")
  private double autoPromoteMinPercent;

  @Option(
      names = "--auto-promote-max-columns",
      defaultValue = "16",
      paramLabel = "N",
      converter = ColumnCap.class,
      description = "Stop at this many promoted columns in a table, declared ones included.")
  private int autoPromoteMaxColumns;

  @Option(
      names = "--auto-promote-sample-files",
      defaultValue = "4",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "Sample this many of a table's newest files.")
  private int autoPromoteSampleFiles;

  MergeSettings merge() {
    return new MergeSettings(mergeTargetBytes, mergeQuietPeriod, indexRebuild);
  }

  PromotionSettings promotion() {
    return new PromotionSettings(
        autoPromoteMinPercent, autoPromoteMaxColumns, autoPromoteSampleFiles);
  }

  TableSettings settings(MemoryBudget memory, CommandLine commandLine) {
    Set<String> attributes = new HashSet<>();
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Promotion> distinct = promotions.stream().distinct().toList();
    for (Promotion promotion : distinct) {
      if (!attributes.add(promotion.attribute()) || !columns.add(promotion.column())) {
        throw new ParameterException(
            commandLine,
            "--promote-attr %s repeats the attribute or the column of another."
                .formatted(promotion));
      }
    }
    return new TableSettings(
        indexAtFlush, invertedIndex, distinct, memory.rowGroupBytes(), parquetBlooms);
  }

  static final class Switch implements ITypeConverter<Boolean> {
    @Override
    public Boolean convert(String text) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "true", "1", "on", "yes" -> true;
        case "false", "0", "off", "no" -> false;
        default ->
            throw new TypeConversionException("'%s' is not true, false, 1 or 0".formatted(text));
      };
    }
  }

  static final class Percent implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (text.matches("[0-9]{1,3}(\\.[0-9]+)?") && Double.parseDouble(text) <= 100) {
        return Double.valueOf(text);
      }
      throw new TypeConversionException("'%s' is not a number from 0 to 100".formatted(text));
    }
  }

  static final class ColumnCap implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (text.matches("[0-9]{1,2}") && Integer.parseInt(text) <= 64) {
        return Integer.valueOf(text);
      }
      throw new TypeConversionException("'%s' is not a whole number from 0 to 64".formatted(text));
    }
  }

  static final class Declaration implements ITypeConverter<Promotion> {
    @Override
    public Promotion convert(String text) {
      Promotion promotion;
      try {
        promotion = Promotion.parse(text);
      } catch (SiglakeException e) {
        throw new TypeConversionException(e.getMessage());
      }
      String column = promotion.column().toLowerCase(Locale.ROOT);
      if (FieldMapping.isReservedName(column)
          || BuiltInTables.EVENTS.docMapping().field(column).isPresent()) {
        throw new TypeConversionException("events has a column '%s' of its own".formatted(column));
      }
      return promotion;
    }
  }
}
