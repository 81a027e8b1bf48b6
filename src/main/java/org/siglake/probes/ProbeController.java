package org.siglake.probes;

import static java.util.Objects.requireNonNull;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.siglake.errors.ErrorCode;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.contributor.Status;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;

/** Actuator's probes, on every port and in Siglake's words. */
@ConditionalOnWebApplication
@Tag(name = "Health")
@ServedOn({Port.INGEST, Port.QUERY, Port.METRICS})
record ProbeController(HealthEndpoint health, HttpPorts ports) {

  @Operation(summary = "Whether the process is alive")
  @GetMapping("/healthz")
  ResponseEntity<String> alive() {
    return answer("liveness");
  }

  /** A process that cannot take rows may still answer queries. */
  @Operation(summary = "Whether the process takes requests")
  @GetMapping("/readyz")
  ResponseEntity<String> ready(HttpServletRequest request) {
    return answer(ports.isPortOf(Port.QUERY, request) ? "query" : "readiness");
  }

  private ResponseEntity<String> answer(String group) {
    Status status = requireNonNull(health.healthForPath(group)).getStatus();
    if (!status.equals(Status.UP)) {
      String reason = status.getDescription();
      throw ErrorCode.NOT_READY.error(
          reason.isEmpty() ? "The server is starting or stopping." : reason);
    }
    return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body("{\"status\":\"ok\"}");
  }
}
