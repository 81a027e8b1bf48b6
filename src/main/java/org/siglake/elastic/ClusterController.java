package org.siglake.elastic;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.time.Instant;
import java.util.Map;
import org.siglake.errors.ErrorCode;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.ingest.IngestSettings;
import org.siglake.wal.cleanup.DiskFloor;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/** What shippers ask about a cluster before they send to it. */
@ServedOn(Port.INGEST)
@RequestMapping({ElasticPaths.PREFIX, ""})
record ClusterController(
    IngestSettings settings, ApplicationAvailability availability, DiskFloor floor) {
  private static final String NAME = "siglake";

  record Info(
      String name, String clusterName, String clusterUuid, Version version, String tagline) {}

  /** Typed clients need every field. Shippers act on the number and the flavor alone. */
  record Version(
      String number,
      String buildFlavor,
      String buildType,
      String buildHash,
      Instant buildDate,
      boolean buildSnapshot,
      String luceneVersion,
      String minimumWireCompatibilityVersion,
      String minimumIndexCompatibilityVersion) {
    static Version of(String number) {
      return new Version(
          number, "default", NAME, "unknown", Instant.EPOCH, false, "0.0.0", number, number);
    }
  }

  record Licensing(License license) {}

  record License(String status, String type) {}

  record Extensions(License license, Map<String, Feature> features) {}

  record Feature(boolean available, boolean enabled) {}

  record Nodes(Map<String, Object> nodes) {}

  record Refreshed(@JsonProperty("_shards") DocumentController.Shards shards) {}

  record Health(String clusterName, String status, boolean timedOut, int numberOfNodes) {}

  @GetMapping({"", "/"})
  @Operation(summary = "Tell a shipper which Elasticsearch to expect")
  Info info() {
    Version version = Version.of(settings.elasticsearchVersion());
    // Clients of version 7 compare the tagline, word for word.
    return new Info(NAME, NAME, NAME, version, "You Know, for Search");
  }

  @GetMapping({"/_license", "/_xpack/license"})
  @Operation(summary = "Tell a shipper that no licence stands in its way")
  Licensing license() {
    return new Licensing(new License("active", "basic"));
  }

  @GetMapping("/_xpack")
  @Operation(summary = "Tell a shipper that no lifecycle policy runs")
  Extensions extensions() {
    return new Extensions(license().license(), Map.of("ilm", new Feature(false, false)));
  }

  /** A client that looked for other nodes would take an empty list to mean that it has none. */
  @GetMapping("/_nodes/ingest")
  @Operation(summary = "Tell Filebeat that no node lacks a processor of its modules")
  Nodes ingestNodes() {
    return new Nodes(Map.of());
  }

  /** The bulk helper of Elastic's JavaScript client ends with this, and fails if it does. */
  @Hidden
  @RequestMapping(
      path = {"/_refresh", "/{index:[^_].*|_all}/_refresh"},
      method = {RequestMethod.GET, RequestMethod.POST})
  Refreshed refresh() {
    return new Refreshed(new DocumentController.Shards(1, 1, 0));
  }

  @GetMapping("/_cluster/health")
  @Operation(summary = "Report whether writes are taken")
  @ApiResponse(responseCode = "200", description = "Green")
  @ApiResponse(
      responseCode = "429",
      description = "The server is starting or stopping, or its disk is full",
      content = @Content(schema = @Schema(implementation = ElasticError.Body.class)))
  Health health() {
    if (availability.getReadinessState() != ReadinessState.ACCEPTING_TRAFFIC) {
      throw ErrorCode.NOT_READY.error("The server is starting or stopping.");
    }
    floor.require();
    return new Health(NAME, "green", false, 1);
  }

  @GetMapping("/_cat/health")
  @Operation(summary = "Report whether writes are taken, as text")
  @ApiResponse(responseCode = "200", description = "Green")
  @ApiResponse(
      responseCode = "429",
      description = "The server is starting or stopping, or its disk is full",
      content = @Content(schema = @Schema(implementation = ElasticError.Body.class)))
  ResponseEntity<String> healthAsText() {
    Health health = health();
    return ResponseEntity.ok()
        .contentType(MediaType.TEXT_PLAIN)
        .body(health.clusterName() + " " + health.status() + "\n");
  }
}
