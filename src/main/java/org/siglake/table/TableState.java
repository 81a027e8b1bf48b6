package org.siglake.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.FileLayout;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.TableId;
import org.siglake.mapping.TimeRange;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;

/** One version of one table's metadata. Immutable. */
public final class TableState {
  /** The watermark that numbers the commits that have taken only the start of a segment. */
  public static final String CUTS = "cuts";

  /** The property that says how far into their segments those commits reached. */
  public static final String CUT_POSITIONS = "siglake.cut-positions.v1";

  static final String FROM_TEMPLATE = "siglake.from-template";

  private static final String CONFIG = "siglake.config.v1";
  private static final String CONFIG_VERSION = "siglake.config-version";
  private static final String WATERMARK = "siglake.watermark.";

  private final TenantId tenant;
  private final TableMetadata metadata;
  private final IndexConfig config;
  private final List<Promotion> promotions;
  private final List<LostRows> losses;
  private final Frontier frontier;

  /** A snapshot, and the columns that the table had when it was taken. */
  public record Version(long snapshotId, Schema schema) {}

  public TableState(TenantId tenant, TableMetadata metadata, Frontier fence) {
    String json = metadata.properties().get(CONFIG);
    if (json == null) {
      throw new IllegalStateException(
          "The table at %s is not Siglake's: it has no property %s."
              .formatted(metadata.location(), CONFIG));
    }
    this.tenant = tenant;
    this.metadata = metadata;
    this.config = ConfigJson.read(json.getBytes(UTF_8), IndexConfig.class);
    this.promotions = Promotions.of(metadata);
    this.losses = LostRows.of(metadata);
    this.frontier =
        fence
            .past(lastCommittedSegments(metadata))
            .orLater(Frontier.parse(metadata.property(CUT_POSITIONS, "")));
  }

  public TenantId tenant() {
    return tenant;
  }

  public IndexId id() {
    return config.indexId();
  }

  public TableId tableId() {
    return new TableId(tenant, id());
  }

  public Lane lane() {
    return new Lane(tenant, id());
  }

  /** Tells this table from any other that has had its name. */
  public String uuid() {
    return metadata.uuid();
  }

  public boolean isFromTemplate() {
    return metadata.propertyAsBoolean(FROM_TEMPLATE, false);
  }

  public IndexConfig config() {
    return config;
  }

  /** What rows must be mapped for in order to fit this table. */
  public ConfigVersion configVersion() {
    return configVersion(metadata);
  }

  public Schema schema() {
    return metadata.schema();
  }

  public NestedField timeColumn() {
    return schema().findField(config.docMapping().timestampField());
  }

  /** The current snapshot, unless nothing was ever committed. */
  public Optional<Version> version() {
    return Optional.ofNullable(metadata.currentSnapshot())
        .map(
            snapshot ->
                new Version(
                    snapshot.snapshotId(),
                    metadata.schemasById().getOrDefault(snapshot.schemaId(), schema())));
  }

  /** Whether a snapshot that has not expired has this entry in its summary. */
  public boolean hasSnapshotWith(String key, String value) {
    return metadata.snapshots().stream()
        .anyMatch(snapshot -> value.equals(snapshot.summary().get(key)));
  }

  public List<Promotion> promotions() {
    return promotions;
  }

  /** The event times that a file's rows lie within. */
  public TimeRange times(DataFile file) {
    NestedField time = timeColumn();
    ByteBuffer lower = file.lowerBounds() == null ? null : file.lowerBounds().get(time.fieldId());
    ByteBuffer upper = file.upperBounds() == null ? null : file.upperBounds().get(time.fieldId());
    return lower == null || upper == null
        ? TimeRange.ALL
        : new TimeRange(
            Conversions.<Long>fromByteBuffer(time.type(), lower),
            Conversions.<Long>fromByteBuffer(time.type(), upper));
  }

  /** Whether every file has every promoted column. */
  public boolean isBackfilled() {
    return promotions.isEmpty() || property(Promotions.BACKFILL_COMPLETE).isPresent();
  }

  /** The table's directory. */
  public String location() {
    return metadata.location();
  }

  /** The same, wherever the warehouse is today. */
  public WarehouseKey folder() {
    return Warehouse.tableKey(location());
  }

  public String metadataLocation() {
    return metadata.metadataFileLocation();
  }

  /** The rows of its lane that the table has, or that came before it and are not its own. */
  public Frontier frontier() {
    return frontier;
  }

  public List<LostRows> losses() {
    return losses;
  }

  /** The writers of the WAL that have a watermark. */
  public List<WriterId> writers() {
    return lastCommittedSegments(metadata).stream().map(SegmentId::writer).toList();
  }

  /** The highest number that the table has taken from a numbered source, or 0. */
  public long watermark(String source) {
    return watermark(metadata, source);
  }

  public Optional<String> property(String key) {
    return Optional.ofNullable(metadata.properties().get(key));
  }

  public TableMetadata metadata() {
    return metadata;
  }

  public FileLayout fileLayout() {
    MetricsConfig metrics =
        MetricsConfig.from(metadata.properties(), schema(), metadata.sortOrder());
    return new FileLayout(
        schema(), metadata.spec(), metadata.sortOrder(), metrics, config.docMapping(), promotions);
  }

  static Map<String, String> initialProperties(IndexConfig config) {
    return Map.of(
        TableProperties.FORMAT_VERSION,
        "2",
        TableProperties.PARQUET_COMPRESSION,
        "zstd",
        // A merge of small files leaves a manifest for each, which an idle table would keep.
        TableProperties.MANIFEST_MIN_MERGE_COUNT,
        "8",
        TableProperties.MANIFEST_TARGET_SIZE_BYTES,
        "524288",
        // Each metadata file repeats the one before, so to keep them all takes quadratic space.
        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
        "true",
        TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
        "25",
        CONFIG,
        ConfigJson.write(config),
        CONFIG_VERSION,
        "1");
  }

  /** This metadata with another config, which may only have appended fields. */
  TableMetadata withConfig(IndexConfig next) {
    String version = Long.toString(configVersion().number() + 1);
    TableMetadata base = ClockSkew.notAhead(metadata);
    return TableMetadata.buildFrom(TableSchemas.withFieldsOf(next.docMapping(), base))
        .setProperties(Map.of(CONFIG, ConfigJson.write(next), CONFIG_VERSION, version))
        .build();
  }

  private static List<SegmentId> lastCommittedSegments(TableMetadata metadata) {
    return metadata.properties().keySet().stream()
        .filter(key -> key.startsWith(WATERMARK))
        .flatMap(key -> WriterId.tryParse(key.substring(WATERMARK.length())).stream())
        .map(writer -> new SegmentId(writer, watermark(metadata, writer.value())))
        .toList();
  }

  public static ConfigVersion configVersion(TableMetadata metadata) {
    return new ConfigVersion(metadata.uuid(), metadata.propertyAsLong(CONFIG_VERSION, 0));
  }

  public static long watermark(TableMetadata metadata, String source) {
    return metadata.propertyAsLong(watermarkKey(source), 0);
  }

  public static String watermarkKey(String source) {
    return WATERMARK + source;
  }
}
