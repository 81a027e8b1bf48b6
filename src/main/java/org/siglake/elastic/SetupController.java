package org.siglake.elastic;

import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.siglake.elastic.setup.Pipelines;
import org.siglake.elastic.setup.SetupCheck;
import org.siglake.errors.ErrorCode;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.http.BodyStream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/**
 * Agrees to the set-up that Filebeat and Logstash insist on before they send, and keeps none of it.
 * Nobody should be told that data goes when it does not: so there is no {@code DELETE}, and set-up
 * that would remove something is refused.
 */
@Hidden
@ServedOn(Port.INGEST)
@RequestMapping({ElasticPaths.PREFIX, ""})
record SetupController(Pipelines pipelines, SetupCheck check, IngestSettings settings) {
  private static final String PIPELINE = "/_ingest/pipeline/{name}";
  private static final String POLICY = "/_ilm/policy/*";
  private static final String TEMPLATE = "/{kind:_(?:index_|component_)?template}/*";
  private static final String DATA_STREAM = "/_data_stream/*";
  private static final String LIFECYCLE = DATA_STREAM + "/_lifecycle";
  private static final Acknowledgement AGREED = new Acknowledgement(true);

  record Acknowledgement(boolean acknowledged) {}

  @RequestMapping(
      path = PIPELINE,
      method = {RequestMethod.PUT, RequestMethod.POST})
  Acknowledgement putPipeline(@PathVariable String name, HttpServletRequest request)
      throws IOException {
    try (BodyStream body = BodyStream.of(request, settings.maxBodyBytes())) {
      check.pipeline(name, body.text());
    }
    return AGREED;
  }

  @RequestMapping(
      path = {POLICY, TEMPLATE, DATA_STREAM, LIFECYCLE},
      method = {RequestMethod.PUT, RequestMethod.POST})
  Acknowledgement putSettings(HttpServletRequest request) throws IOException {
    try (BodyStream body = BodyStream.of(request, settings.maxBodyBytes())) {
      check.settings(body.text());
    }
    return AGREED;
  }

  @GetMapping(PIPELINE)
  Acknowledgement pipelineExists(@PathVariable String name) {
    if (!pipelines.mayBeIgnored(name)) {
      throw ErrorCode.NOT_FOUND.error("No pipeline is kept, and none runs.");
    }
    return AGREED;
  }

  /**
   * Logstash stops if the policy that it names is absent. A Beat sends its own, which may be one
   * that deletes, only if it is.
   */
  @GetMapping({POLICY, TEMPLATE, LIFECYCLE})
  Acknowledgement settingsExist(HttpServletRequest request) {
    if (Sender.of(request) == Sender.BEAT) {
      throw ErrorCode.NOT_FOUND.error("No policy or template is kept.");
    }
    return AGREED;
  }

  /** This is how Beats of version 7 look for their template. */
  @GetMapping("/_cat/templates/*")
  List<String> templates() {
    return List.of();
  }

  @GetMapping(DATA_STREAM)
  Acknowledgement dataStreamExists() {
    return AGREED;
  }

  /** Rows are taken for any index, so to a sender each one exists. A probe is no index. */
  @RequestMapping(path = "/{index:(?!_|(?:healthz|readyz)$).+}", method = RequestMethod.HEAD)
  ResponseEntity<Void> indexExists() {
    return ResponseEntity.ok().build();
  }
}
