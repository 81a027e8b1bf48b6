package org.siglake.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.stream.Collectors;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Port;
import org.siglake.platform.Roles;
import org.siglake.platform.ServedOn;
import org.siglake.platform.SiglakeException;
import org.siglake.table.ConfigVersion;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Profile;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Index management. Configs pass through {@link ConfigJson}, whatever the request's media type. */
@RestController
@Profile(Roles.QUERY)
@ServedOn(Port.QUERY)
@RequestMapping("/api/v1/indexes")
class IndexController {
  private static final int MAX_CONFIG_BYTES = 4 * 1024 * 1024;

  private final Indexes indexes;

  IndexController(Indexes indexes) {
    this.indexes = indexes;
  }

  @PostMapping
  ResponseEntity<String> create(TenantId tenant, InputStream body) throws IOException {
    byte[] json = body.readNBytes(MAX_CONFIG_BYTES + 1);
    if (json.length > MAX_CONFIG_BYTES) {
      throw new SiglakeException(ErrorCode.TOO_LARGE, "A config may be at most 4 MiB long.");
    }
    IndexConfig config = ConfigJson.read(json);
    indexes.create(tenant, config);
    return ResponseEntity.created(URI.create("/api/v1/indexes/" + config.indexId()))
        .contentType(MediaType.APPLICATION_JSON)
        .body(ConfigJson.write(config));
  }

  @GetMapping
  ResponseEntity<String> list(TenantId tenant) {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_JSON)
        .body(
            indexes.userIndexes(tenant).stream()
                .map(ConfigJson::write)
                .collect(Collectors.joining(",", "[", "]")));
  }

  @GetMapping("/{id}")
  ResponseEntity<String> get(TenantId tenant, @PathVariable String id) {
    TableState table =
        IndexId.tryParse(id)
            .flatMap(index -> indexes.userIndex(tenant, index))
            .orElseThrow(
                () ->
                    new SiglakeException(
                        ErrorCode.NOT_FOUND, "There is no index \"%s\".".formatted(id)));
    ConfigVersion version = table.configVersion();
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_JSON)
        .eTag(version.tableUuid() + "." + version.number())
        .body(ConfigJson.write(table.config()));
  }
}
