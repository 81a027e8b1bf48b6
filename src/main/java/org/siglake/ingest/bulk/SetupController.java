package org.siglake.ingest.bulk;

import io.swagger.v3.oas.annotations.Hidden;
import org.siglake.platform.Port;
import org.siglake.platform.Roles;
import org.siglake.platform.ServedOn;
import org.springframework.context.annotation.Profile;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

/**
 * Agrees to the set-up that Filebeat and Logstash insist on before they send, and keeps none of it.
 * There is no {@code DELETE}, since nobody should be told that data is gone when it is not.
 */
@Hidden
@RestController
@Profile(Roles.INGEST)
@ServedOn(Port.INGEST)
@RequestMapping({ElasticPaths.PREFIX, ""})
final class SetupController {
  record Acknowledgement(boolean acknowledged) {}

  @RequestMapping(
      path = {
        "/_ilm/policy/*",
        "/_index_template/*",
        "/_template/*",
        "/_data_stream/*",
        "/_ingest/pipeline/*"
      },
      method = {RequestMethod.GET, RequestMethod.PUT, RequestMethod.POST})
  Acknowledgement ignore() {
    return new Acknowledgement(true);
  }

  /** Rows are taken for any index, so to a sender each one exists. */
  @RequestMapping(path = "/{index:[^_].*}", method = RequestMethod.HEAD)
  ResponseEntity<Void> indexExists() {
    return ResponseEntity.ok().build();
  }
}
