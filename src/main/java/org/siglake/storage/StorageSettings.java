package org.siglake.storage;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.settings.Flag;
import org.siglake.settings.Matches;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.siglake.settings.Values;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.database.CatalogUris;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.annotation.Order;
import org.springframework.core.convert.converter.Converter;
import org.springframework.util.unit.DataSize;

/** Where a server keeps its data. */
@ConfigurationProperties(Settings.PREFIX)
@Order(1)
public record StorageSettings(
    @Name("data-dir")
        @DefaultValue("./data")
        @Flag(
            help = "Holds the WAL, the warehouse and the catalog, unless they are set.",
            label = "DIR",
            converter = Values.Directory.class)
        Path dataDirectory,
    @Name("warehouse")
        @Flag(
            help = "The tables' files. Default: warehouse in the data directory.",
            label = "DIR|s3://BUCKET/FOLDER",
            converter = WarehouseUri.class)
        @Nullable URI warehouseUri,
    @Flag(help = "An S3 store other than Amazon's.", label = "URL")
        @Matches(
            regex = "https?://([a-zA-Z0-9.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?(/[\\w./-]*)?",
            otherwise = "it must be a URL without credentials, such as http://minio:9000")
        @Nullable URI s3Endpoint,
    @Flag(help = "The bucket's region. Default: as for other AWS tools.", label = "NAME")
        @Matches(regex = "[a-zA-Z0-9-]+", otherwise = "'%s' is not a region such as eu-west-1")
        @Nullable String s3Region,
    @Flag(help = "Name the bucket in the path, not the host. Default: true with --s3-endpoint.")
        @Nullable Boolean s3PathStyle,
    @UsedBy({COMPACTOR, QUERY})
        @DefaultValue("10GiB")
        @Flag(help = "Disk for copies of the files that queries read from S3.")
        DataSize cacheMaxBytes,
    @Flag(
            help =
                "sqlite:FILE or postgres://USER@HOST/DATABASE. Default: catalog.db in the data directory.",
            label = "URI",
            converter = CatalogUris.class)
        @Nullable CatalogAddress catalogUri,
    @Flag(help = "The password for Postgres, in place of one in the URI.")
        @Nullable String catalogPassword) {
  /** Holds the tables' files. */
  public WarehouseAddress warehouse() {
    return warehouseUri == null
        ? new WarehouseAddress.Directory(dataDirectory.resolve("warehouse"))
        : addressOf(warehouseUri);
  }

  /** A directory, or a bucket that is reached as the warehouse's would be. */
  public WarehouseAddress addressOf(String text) {
    try {
      return addressOf(new WarehouseUri().convert(text));
    } catch (IllegalArgumentException e) {
      throw SiglakeException.invalid("The place is wrong: %s.", e.getMessage());
    }
  }

  private WarehouseAddress addressOf(URI uri) {
    if (uri.getScheme().equals("file")) {
      return new WarehouseAddress.Directory(Path.of(uri));
    }
    return new WarehouseAddress.S3(
        uri,
        s3Endpoint,
        s3Region,
        requireNonNullElse(s3PathStyle, s3Endpoint != null),
        cacheDirectory(dataDirectory),
        cacheMaxBytes);
  }

  /** Names each table's current metadata. */
  public CatalogAddress catalog() {
    if (catalogUri instanceof CatalogAddress.Postgres postgres && catalogPassword != null) {
      return postgres.withPassword(catalogPassword);
    }
    return requireNonNullElse(
        catalogUri, new CatalogAddress.Sqlite(dataDirectory.resolve("catalog.db")));
  }

  /** Where queries put what does not fit in memory. */
  public static Path spillDirectory(Path dataDirectory) {
    return dataDirectory.resolve("spill");
  }

  /** Where the copies of files in S3 are kept. */
  public static Path cacheDirectory(Path dataDirectory) {
    return dataDirectory.resolve("cache");
  }

  /** Without the password. */
  @Override
  public String toString() {
    return "StorageSettings[" + dataDirectory + ", " + warehouse() + ", " + catalog() + "]";
  }

  static final class WarehouseUri implements Converter<String, URI> {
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
        throw new IllegalArgumentException(
            "it must be a directory, or s3://BUCKET/FOLDER in letters, digits and . _ - =");
      }
      return new Values.Directory().convert(text).toUri();
    }
  }
}
