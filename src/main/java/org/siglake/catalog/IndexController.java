package org.siglake.catalog;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.table.TableState;
import org.siglake.templates.NewIndex;
import org.siglake.templates.TemplateSettings;
import org.siglake.templates.Templates;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;

/** Bodies are read as JSON whatever their media type says, since curl calls them all forms. */
@ServedOn(Port.QUERY)
@Tag(name = "Indexes")
@RequestMapping("/api/v1/indexes")
record IndexController(IndexManagement indexes, Templates templates, TemplateSettings limits) {

  record Outdated(String error, int code, IndexConfig current) {}

  @PostMapping
  @Operation(summary = "Create an index")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = NewIndex.class)))
  @ApiResponse(responseCode = "201", description = "The stored config")
  ResponseEntity<IndexConfig> createIndex(Access access, InputStream body) throws IOException {
    NewIndex asked = read(body, NewIndex.class);
    access.require(asked.indexId());
    IndexConfig config = asked.complete(access.tenant(), templates);
    limits.checkFields(config.docMapping());
    indexes.create(access.tenant(), config);
    return ResponseEntity.created(URI.create("/api/v1/indexes/" + config.indexId())).body(config);
  }

  @GetMapping
  @Operation(summary = "List the indexes")
  List<IndexConfig> listIndexes(Access access) {
    return indexes.list(access.tenant()).stream()
        .filter(config -> access.allows(config.indexId()))
        .toList();
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get the config of an index or a built-in table, and its ETag")
  ResponseEntity<IndexConfig> getIndex(Access access, @PathVariable String id) {
    return withTag(indexes.get(access.tenant(), access.require(existing(id))));
  }

  @PutMapping("/{id}")
  @Operation(
      summary = "Append fields to an index, or change its settings or a built-in table's retention")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = IndexConfig.class)))
  @ApiResponse(responseCode = "200", description = "The stored config, and its ETag")
  @ApiResponse(
      responseCode = "412",
      description = "If-Match does not hold",
      content = @Content(schema = @Schema(implementation = Outdated.class)))
  ResponseEntity<IndexConfig> updateIndex(
      Access access,
      @PathVariable String id,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
      InputStream body)
      throws IOException {
    UnaryOperator<IndexConfig> change = readChange(id, body);
    return withTag(
        indexes.update(
            access.tenant(), access.require(existing(id)), change, IfMatch.parse(ifMatch)));
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete an index and its rows; its files go after the grace")
  void deleteIndex(
      Access access,
      @PathVariable String id,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch)
      throws IOException {
    indexes.delete(access.tenant(), access.require(existing(id)), IfMatch.parse(ifMatch));
  }

  @ExceptionHandler
  ResponseEntity<Outdated> outdated(IfMatch.Failed failure) {
    HttpStatus status = HttpStatus.PRECONDITION_FAILED;
    String error =
        "If-Match does not name the index's ETag. Apply your change to \"current\", and send it with"
            + " this answer's ETag.";
    return ResponseEntity.status(status)
        .eTag(IfMatch.tagOf(failure.current()))
        .body(new Outdated(error, status.value(), failure.current().config()));
  }

  private UnaryOperator<IndexConfig> readChange(String id, InputStream body) throws IOException {
    if (IndexId.tryParse(id).filter(IndexId::isBuiltIn).isPresent()) {
      return read(body, BuiltInConfig.class)::applyTo;
    }
    IndexConfig config = read(body, IndexConfig.class);
    limits.checkFields(config.docMapping());
    ConfigJson.requireSameId("index_id", config.indexId().value(), id);
    return current -> config;
  }

  private static <T> T read(InputStream body, Class<T> type) throws IOException {
    return ConfigJson.read(body.readNBytes(ConfigJson.ENOUGH_BYTES), type);
  }

  private static IndexId existing(String id) {
    return IndexId.tryParse(id).orElseThrow(() -> IndexManagement.notFound(id));
  }

  private static ResponseEntity<IndexConfig> withTag(TableState table) {
    return ResponseEntity.ok().eTag(IfMatch.tagOf(table)).body(table.config());
  }
}
