package org.siglake.storage.warehouse;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** Where a warehouse is. */
public sealed interface WarehouseAddress {
  /** What another Iceberg client must be told to reach the files, but for credentials. */
  Map<String, String> clientProperties();

  /** A directory of this machine, by its absolute path. */
  record Directory(Path path) implements WarehouseAddress {
    @Override
    public Map<String, String> clientProperties() {
      return Map.of();
    }
  }

  /**
   * A bucket, or a folder in one.
   *
   * @param uri {@code s3://BUCKET/FOLDER}, with no slash at its end
   * @param endpoint null for Amazon's
   * @param region null for the one that the AWS SDK finds
   * @param pathStyle whether the bucket's name goes into a request's path, and not its host
   * @param cacheDirectory where each process keeps its copies of data files
   */
  record S3(
      URI uri,
      @Nullable URI endpoint,
      @Nullable String region,
      boolean pathStyle,
      Path cacheDirectory,
      DataSize cacheSize)
      implements WarehouseAddress {
    @Override
    public Map<String, String> clientProperties() {
      Map<String, String> properties = new HashMap<>();
      properties.put("s3.path-style-access", Boolean.toString(pathStyle));
      if (endpoint != null) {
        properties.put("s3.endpoint", endpoint.toString());
      }
      if (endpoint != null || region != null) {
        // Some clients would ask Amazon for the region of a bucket that is not there.
        properties.put("client.region", S3Clients.region(this).id());
      }
      return properties;
    }
  }
}
