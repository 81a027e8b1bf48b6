package org.siglake.probes;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.platform.Readiness;
import org.siglake.tenancy.ChainBuilder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Liveness and readiness. The metrics port has them too, as it is a compactor's only one. */
@RestController
@ConditionalOnWebApplication
@Tag(name = "Health")
@ServedOn({Port.INGEST, Port.QUERY, Port.METRICS})
final class ProbeController {
  private static final ResponseEntity<String> OK =
      ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body("{\"status\":\"ok\"}");

  private final ApplicationAvailability availability;
  private final HttpPorts ports;
  private final List<Readiness> needs;

  @Bean
  static SecurityFilterChain probeChain(ChainBuilder chain) {
    return chain.on(Port.values()).allowEverybody("/healthz", "/readyz").build();
  }

  ProbeController(ApplicationAvailability availability, HttpPorts ports, List<Readiness> needs) {
    this.ports = ports;
    this.needs = needs;
    this.availability = availability;
  }

  @Operation(summary = "Whether the process is alive")
  @GetMapping("/healthz")
  ResponseEntity<String> alive() {
    return OK;
  }

  @Operation(summary = "Whether the process takes requests")
  @GetMapping("/readyz")
  ResponseEntity<String> ready(HttpServletRequest request) {
    if (availability.getReadinessState() != ReadinessState.ACCEPTING_TRAFFIC) {
      throw new SiglakeException(ErrorCode.UNAVAILABLE, "The server is starting or stopping.");
    }
    // A process that can take rows stays in service without its catalog, and one that cannot may
    // still answer queries.
    boolean forIngest =
        ports.number(Port.INGEST).isPresent() && !ports.isPortOf(Port.QUERY, request);
    needs.stream().filter(need -> need.isForIngest() == forIngest).forEach(Readiness::require);
    return OK;
  }
}
