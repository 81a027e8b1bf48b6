package org.siglake.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.siglake.datafile.FileLayout;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.tenancy.TenantId;

/** One version of one table's metadata. Immutable. */
public final class TableState {
  private static final String CONFIG = "siglake.config.v1";
  private static final String CONFIG_VERSION = "siglake.config-version";
  private static final String WATERMARK = "siglake.watermark.";

  private final TenantId tenant;
  private final TableMetadata metadata;
  private final IndexConfig config;

  TableState(TenantId tenant, TableMetadata metadata) {
    String json = metadata.properties().get(CONFIG);
    if (json == null) {
      throw new IllegalStateException(
          "The table at %s is not Siglake's: it has no property %s."
              .formatted(metadata.location(), CONFIG));
    }
    this.tenant = tenant;
    this.metadata = metadata;
    this.config = ConfigJson.read(json.getBytes(UTF_8));
  }

  public TenantId tenant() {
    return tenant;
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

  /** The highest number that the table has taken from a numbered source, or 0. */
  public long watermark(String source) {
    return watermark(metadata, source);
  }

  public Optional<String> property(String key) {
    return Optional.ofNullable(metadata.properties().get(key));
  }

  TableMetadata metadata() {
    return metadata;
  }

  FileLayout fileLayout() {
    MetricsConfig metrics =
        MetricsConfig.from(metadata.properties(), schema(), metadata.sortOrder());
    return new FileLayout(schema(), metadata.spec(), metadata.sortOrder(), metrics);
  }

  static Map<String, String> initialProperties(IndexConfig config) {
    return Map.of(
        TableProperties.FORMAT_VERSION,
        "2",
        TableProperties.PARQUET_COMPRESSION,
        "zstd",
        CONFIG,
        ConfigJson.write(config),
        CONFIG_VERSION,
        "1");
  }

  static ConfigVersion configVersion(TableMetadata metadata) {
    return new ConfigVersion(metadata.uuid(), metadata.propertyAsLong(CONFIG_VERSION, 0));
  }

  static long watermark(TableMetadata metadata, String source) {
    return metadata.propertyAsLong(watermarkKey(source), 0);
  }

  static String watermarkKey(String source) {
    return WATERMARK + source;
  }
}
