package org.siglake.platform;

import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Liveness and readiness. The metrics port has them too, as it is a compactor's only one. */
@RestController
@ServedOn({Port.INGEST, Port.QUERY, Port.METRICS})
final class ProbeController {
  private final ApplicationAvailability availability;

  ProbeController(ApplicationAvailability availability) {
    this.availability = availability;
  }

  @GetMapping("/healthz")
  String alive() {
    return "ok\n";
  }

  @GetMapping("/readyz")
  String ready() {
    if (availability.getReadinessState() != ReadinessState.ACCEPTING_TRAFFIC) {
      throw new SiglakeException(ErrorCode.UNAVAILABLE, "The server is starting or stopping.");
    }
    return "ok\n";
  }
}
