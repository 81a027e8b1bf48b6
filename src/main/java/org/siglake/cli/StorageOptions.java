package org.siglake.cli;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Where a server keeps its data. */
final class StorageOptions {
  @Option(
      names = "--data-dir",
      defaultValue = "./data",
      paramLabel = "DIR",
      converter = Values.Directory.class,
      description = "Holds the WAL, the warehouse and the catalog, unless they are set.")
  private Path dataDirectory;

  @Option(
      names = "--wal",
      paramLabel = "DIR",
      converter = Values.Directory.class,
      description = "The write-ahead log. Default: wal in the data directory.")
  private @Nullable Path wal;

  @Option(
      names = "--warehouse",
      paramLabel = "DIR|s3://BUCKET/FOLDER",
      converter = WarehouseUri.class,
      description = "The tables' files. Default: warehouse in the data directory.")
  private @Nullable URI warehouse;

  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      converter = Endpoint.class,
      description = "An S3 store other than Amazon's.")
  private @Nullable URI endpoint;

  @Option(
      names = "--s3-region",
      paramLabel = "NAME",
      converter = Region.class,
      description = "The bucket's region. Default: as for other AWS tools.")
  private @Nullable String region;

  @Option(
      names = "--s3-path-style",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "Name the bucket in the path, not the host. Default: true with --s3-endpoint.")
  private @Nullable Boolean pathStyle;

  @Option(
      names = "--cache-max-bytes",
      defaultValue = "10GiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "Disk for copies of the files that queries read from S3.")
  private DataSize cacheSize;

  @Option(
      names = "--catalog-uri",
      paramLabel = "URI",
      converter = CatalogUri.class,
      showDefaultValue = Visibility.NEVER,
      description =
          "sqlite:FILE or postgres://USER@HOST/DATABASE. Default: catalog.db in the data directory.")
  private @Nullable CatalogAddress catalog;

  @Option(
      names = "--catalog-password",
      paramLabel = "TEXT",
      showDefaultValue = Visibility.NEVER,
      description = "The password for Postgres, in place of one in the URI.")
  private @Nullable String catalogPassword;

  Path dataDirectory() {
    return dataDirectory;
  }

  Path wal() {
    return requireNonNullElse(wal, dataDirectory.resolve("wal"));
  }

  Path spill() {
    return StorageSettings.spillDirectory(dataDirectory);
  }

  StorageSettings settings() {
    return new StorageSettings(dataDirectory, warehouse(), catalog());
  }

  private WarehouseAddress warehouse() {
    if (warehouse == null || warehouse.getScheme().equals("file")) {
      return new WarehouseAddress.Directory(
          warehouse == null ? dataDirectory.resolve("warehouse") : Path.of(warehouse));
    }
    return new WarehouseAddress.S3(
        warehouse,
        endpoint,
        region,
        requireNonNullElse(pathStyle, endpoint != null),
        StorageSettings.cacheDirectory(dataDirectory),
        cacheSize);
  }

  private CatalogAddress catalog() {
    if (catalog instanceof CatalogAddress.Postgres postgres && catalogPassword != null) {
      return postgres.withPassword(catalogPassword);
    }
    return requireNonNullElse(
        catalog, new CatalogAddress.Sqlite(dataDirectory.resolve("catalog.db")));
  }

  static final class WarehouseUri implements ITypeConverter<URI> {
    // Iceberg's clients disagree on how to read other characters in a location.
    private static final Pattern S3 =
        Pattern.compile("(s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](?:/\\w[\\w.=-]*)*)/?");

    @Override
    public URI convert(String text) {
      Matcher s3 = S3.matcher(text);
      if (s3.matches()) {
        return URI.create(s3.group(1));
      }
      if (text.startsWith("s3:") || (text.contains("://") && !text.startsWith("file://"))) {
        // Not echoed, since some tools take credentials in such a URI.
        throw new TypeConversionException(
            "it must be a directory, or s3://BUCKET/FOLDER in letters, digits and . _ - =");
      }
      return new Values.Directory().convert(text).toUri();
    }
  }

  static final class Endpoint implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      if (!text.matches("https?://([a-zA-Z0-9.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?(/[\\w./-]*)?")) {
        throw new TypeConversionException(
            "it must be a URL without credentials, such as http://minio:9000");
      }
      return URI.create(text);
    }
  }

  static final class Region implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[a-zA-Z0-9-]+")) {
        throw new TypeConversionException("'%s' is not a region such as eu-west-1".formatted(text));
      }
      return text;
    }
  }

  static final class CatalogUri implements ITypeConverter<CatalogAddress> {
    @Override
    public CatalogAddress convert(String text) {
      return Values.checked(() -> CatalogAddress.parse(text));
    }
  }
}
