package org.siglake.elastic;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.ingest.http.TakesCommitMode;
import org.siglake.mapping.Access;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.HandlerMapping;

/** Takes one document a request, as rsyslog sends them by default. */
@ServedOn(Port.INGEST)
@RequestMapping({ElasticPaths.PREFIX, ""})
record DocumentController(BulkIngest bulk) {
  private static final String CREATE = "/{index}/_create" + ElasticPaths.ID;

  /** It has no {@code status}: rsyslog takes any answer with that key for a failure. */
  record Created(
      @JsonProperty("_index") String index,
      @JsonProperty("_id") String id,
      @JsonProperty("_version") int version,
      String result,
      @JsonProperty("_shards") Shards shards) {
    /** Clients insist on an id, a version and shards, though a row has none of them. */
    static Created of(BulkItem item) {
      String id = item.id() != null ? item.id() : UUID.randomUUID().toString();
      return new Created(item.index(), id, 1, "created", new Shards(1, 1, 0));
    }
  }

  record Shards(int total, int successful, int failed) {}

  @RequestMapping(
      path = {
        "/{index}/_doc",
        "/{index}/_doc" + ElasticPaths.ID,
        CREATE,
        ElasticPaths.INDEX + "/{type:[^_].*}"
      },
      method = {RequestMethod.POST, RequestMethod.PUT})
  @Operation(summary = "Append one document")
  @TakesDocuments
  @TakesCommitMode
  @RequestBody(
      required = true,
      content = @Content(mediaType = "application/json", schema = @Schema(type = "object")))
  @ApiResponse(
      responseCode = "201",
      description = "The document is stored",
      content = @Content(schema = @Schema(implementation = Created.class)))
  @ApiResponse(
      responseCode = "409",
      description = "It was to be created, and its id is known",
      content = @Content(schema = @Schema(implementation = ElasticError.Body.class)))
  ResponseEntity<?> document(
      Access access,
      @PathVariable String index,
      @PathVariable @Nullable String id,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    String route =
        String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
    String name = route.endsWith(CREATE) ? "create" : "index";
    BulkJson.Action action =
        new BulkJson.Action(name, index, id, request.getParameter("op_type"), null);
    BulkOutcome outcome = bulk.ingestOne(access, action, request);
    outcome.reportLateCommit(Sender.of(request), response);
    BulkItem item = outcome.items().get(0);
    ElasticError error = item.error();
    return error == null
        ? ResponseEntity.status(HttpStatus.CREATED).body(Created.of(item))
        : ResponseEntity.status(error.status()).body(error.body());
  }
}
