package org.siglake.compaction.merge;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.compaction.CompactionSettings;
import org.siglake.datafile.StoredFile;
import org.siglake.errors.Failures;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.AttributeStatistics;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.TableId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.SchemaChange;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.files.TableFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Makes columns of the attributes that are common in a table's newest files. Not thread-safe. */
@RoleComponent(Roles.COMPACTOR)
public record Promoter(
    Tables tables,
    TableEdits edits,
    TableFiles files,
    CompactionSettings settings,
    PromotionMetrics metrics) {
  private static final Logger LOG = LoggerFactory.getLogger(Promoter.class);
  private static final int SAMPLE_RUNS = 8;
  private static final int RUN_ROWS = 256;

  /** How a pass over one table ended. */
  public enum Outcome {
    PROMOTED,
    NO_CANDIDATES,
    AT_CAP,
    FAILED
  }

  boolean appliesTo(TableState table) {
    return settings.autoPromoteMinPct() > 0 && !table.id().isSystemTable();
  }

  /** Samples a table and promotes what qualifies. A {@link Merger} then backfills its files. */
  public Outcome pass(TableState table) {
    TableId name = table.tableId();
    int room = settings.autoPromoteMaxColumns() - table.promotions().size();
    Outcome outcome = Outcome.AT_CAP;
    OptionalInt candidates = OptionalInt.empty();
    int added = 0;
    try {
      if (room > 0) {
        List<AttributeStatistics.Attribute> common = candidates(table);
        candidates = OptionalInt.of(common.size());
        added = promote(name, common);
        outcome = added > 0 ? Outcome.PROMOTED : Outcome.NO_CANDIDATES;
      }
    } catch (IOException | RuntimeException e) {
      Failures.log(LOG, "Cannot promote attributes of " + name, e);
      outcome = Outcome.FAILED;
    }
    metrics.record(name, outcome, candidates, table.promotions().size() + added);
    return outcome;
  }

  /** Declared columns count too, even if no table is sampled. */
  void noteColumns(TableState table) {
    if (!table.promotions().isEmpty()) {
      metrics.noteColumns(table.tableId(), table.promotions().size());
    }
  }

  /** Brings the gauges up to date, for the tables that there are. */
  void publishMetrics(Set<TableId> tables) {
    metrics.publish(tables);
  }

  private List<AttributeStatistics.Attribute> candidates(TableState table) throws IOException {
    List<DataFile> newest =
        files.list(table).stream()
            .sorted(
                Comparator.comparingLong((DataFile file) -> table.times(file).maxMicros())
                    .reversed())
            .limit(settings.autoPromoteSampleFiles())
            .toList();
    AttributeStatistics survey = new AttributeStatistics();
    for (DataFile file : newest) {
      sample(files.open(file), table.schema().findField(DocMapping.ATTRIBUTES), survey);
    }
    Set<String> promoted =
        table.promotions().stream().map(Promotion::attribute).collect(Collectors.toSet());
    return survey.inAtLeast(settings.autoPromoteMinPct()).stream()
        .filter(attribute -> !promoted.contains(attribute.name()))
        .toList();
  }

  private static void sample(StoredFile file, NestedField attributes, AttributeStatistics survey)
      throws IOException {
    RoaringBitmap rows = new RoaringBitmap();
    for (long run = 0; run < SAMPLE_RUNS; run++) {
      long start = run * file.rows() / SAMPLE_RUNS;
      rows.add(start, Math.min(start + RUN_ROWS, file.rows()));
    }
    ByteBuilder json = new ByteBuilder();
    try (BufferAllocator allocator = new RootAllocator()) {
      file.read(List.of(attributes), rows, allocator)
          .forEach(
              batch -> {
                for (int row = 0; row < batch.getRowCount(); row++) {
                  ArrowBatches.copyValue((VarCharVector) batch.getVector(0), row, json);
                  survey.add(json.array(), 0, json.length());
                }
              });
    }
  }

  /** Returns how many columns were added. */
  private int promote(TableId name, List<AttributeStatistics.Attribute> candidates) {
    while (true) {
      TableState table = tables.load(name).orElseThrow();
      int room = settings.autoPromoteMaxColumns() - table.promotions().size();
      SchemaChange change = new SchemaChange(table);
      List<String> promoted = new ArrayList<>();
      List<String> refused = new ArrayList<>();
      for (AttributeStatistics.Attribute attribute : candidates) {
        Optional<Promotion.Type> type = attribute.type();
        if (type.isEmpty()) {
          refused.add(attribute.name() + " (mixed types)");
        } else if (promoted.size() >= room) {
          refused.add(attribute.name() + " (the cap)");
        } else if (change.promote(Promotion.of(attribute.name(), type.get()))) {
          promoted.add(attribute.name());
        } else {
          refused.add(attribute.name() + " (its column's name is taken)");
        }
      }
      if (promoted.isEmpty() || edits.apply(change)) {
        if (!candidates.isEmpty()) {
          // The names are the senders' text, which must not pass for lines of the log.
          LOG.info(
              "Attributes of {}: promoted {}, refused {}", name, asJson(promoted), asJson(refused));
        }
        return promoted.size();
      }
    }
  }

  private static String asJson(List<String> names) {
    return JsonMapper.shared().writeValueAsString(names);
  }
}
