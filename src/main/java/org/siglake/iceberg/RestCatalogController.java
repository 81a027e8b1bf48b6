package org.siglake.iceberg;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.rest.Endpoint;
import org.siglake.catalog.Indexes;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorFormat;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexId;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.siglake.storage.StorageSettings;
import org.siglake.table.TableState;
import org.siglake.table.repair.MetadataFiles;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;

/**
 * The reading half of Iceberg's REST catalog API. The caller's tenant is its one namespace, and
 * another tenant's gets the same answer as one that does not exist.
 */
@ServedOn(Port.QUERY)
@RequestMapping("/iceberg/v1")
@Tag(name = "Iceberg REST catalog")
record RestCatalogController(Indexes indexes, StorageSettings storage) {
  private static final String NAMESPACE = "/namespaces/{namespace}";
  private static final String TABLE = NAMESPACE + "/tables/{table}";
  private static final List<String> ENDPOINTS =
      Stream.of(
              Endpoint.V1_LIST_NAMESPACES,
              Endpoint.V1_LOAD_NAMESPACE,
              Endpoint.V1_NAMESPACE_EXISTS,
              Endpoint.V1_LIST_TABLES,
              Endpoint.V1_LOAD_TABLE,
              Endpoint.V1_TABLE_EXISTS,
              Endpoint.V1_LIST_VIEWS,
              Endpoint.V1_LOAD_VIEW)
          .map(Endpoint::toString)
          .toList();

  record CatalogConfig(
      Map<String, String> defaults, Map<String, String> overrides, List<String> endpoints) {}

  record Namespaces(List<List<String>> namespaces) {}

  record Namespace(List<String> namespace, Map<String, String> properties) {}

  record Identifier(List<String> namespace, String name) {}

  record Identifiers(List<Identifier> identifiers) {}

  record LoadedTable(
      @JsonProperty("metadata-location") String metadataLocation,
      @JsonRawValue @Schema(implementation = Object.class) String metadata) {}

  record Refusal(Reason error) {
    record Reason(String message, String type, int code) {}
  }

  @Bean
  static SecurityFilterChain icebergChain(ChainBuilder chain) {
    return chain
        .on(Port.QUERY)
        .allow(Scope.QUERY, "/iceberg/v1/**")
        .errors((failure, request) -> refusal(failure, failure))
        .build();
  }

  @GetMapping("/config")
  @Operation(summary = "Tell a client what this catalog can do, and how to reach the files")
  CatalogConfig catalogConfig() {
    return new CatalogConfig(storage.warehouse().clientProperties(), Map.of(), ENDPOINTS);
  }

  @GetMapping("/namespaces")
  @Operation(summary = "List the caller's one namespace")
  Namespaces listNamespaces(Access access, @RequestParam(defaultValue = "") String parent) {
    if (parent.isEmpty()) {
      return new Namespaces(List.of(List.of(access.tenant().value())));
    }
    own(access, parent);
    return new Namespaces(List.of());
  }

  @GetMapping(NAMESPACE)
  @Operation(summary = "Describe a namespace")
  Namespace loadNamespace(Access access, @PathVariable String namespace) {
    return new Namespace(own(access, namespace), Map.of());
  }

  @RequestMapping(path = NAMESPACE, method = RequestMethod.HEAD)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Tell whether a namespace exists")
  void namespaceExists(Access access, @PathVariable String namespace) {
    own(access, namespace);
  }

  @GetMapping(NAMESPACE + "/tables")
  @Operation(summary = "List the tables of a namespace")
  Identifiers listIcebergTables(Access access, @PathVariable String namespace) {
    List<String> levels = own(access, namespace);
    return new Identifiers(
        indexes.tableNames(access.tenant()).stream()
            .filter(access::allows)
            .map(id -> new Identifier(levels, id.value()))
            .toList());
  }

  @GetMapping(TABLE)
  @Operation(summary = "Load a table's current metadata")
  LoadedTable loadTable(Access access, @PathVariable String namespace, @PathVariable String table) {
    TableState state = find(access, namespace, table);
    return new LoadedTable(state.metadataLocation(), MetadataFiles.json(state));
  }

  @RequestMapping(path = TABLE, method = RequestMethod.HEAD)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Tell whether a table exists")
  void tableExists(Access access, @PathVariable String namespace, @PathVariable String table) {
    find(access, namespace, table);
  }

  /** Some engines ask for views whatever the list of endpoints says. */
  @GetMapping(NAMESPACE + "/views")
  @Operation(summary = "List the views of a namespace: there are none")
  Identifiers listViews(Access access, @PathVariable String namespace) {
    own(access, namespace);
    return new Identifiers(List.of());
  }

  @Hidden
  @GetMapping(NAMESPACE + "/views/{view}")
  void loadView(@PathVariable String view) {
    throw new NoSuchViewException("There is no view \"%s\".", view);
  }

  /** Older clients send a report after each scan, and log a warning if it is refused. */
  @Hidden
  @PostMapping(TABLE + "/metrics")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void ignoreReport() {}

  @Hidden
  @RequestMapping(
      path = "/**",
      method = {RequestMethod.POST, RequestMethod.PUT, RequestMethod.DELETE})
  void write() {
    throw ErrorCode.FORBIDDEN.error(
        "This catalog is read-only. Send rows to the ingest port, and use /api/v1/indexes.");
  }

  @ExceptionHandler({
    NoSuchNamespaceException.class,
    NoSuchTableException.class,
    NoSuchViewException.class
  })
  ResponseEntity<Refusal> missing(Exception e) {
    return refusal(ErrorCode.NOT_FOUND.error(String.valueOf(e.getMessage())), e);
  }

  /** Iceberg's clients tell what is missing by the name of the cause's class. */
  private static ResponseEntity<Refusal> refusal(SiglakeException failure, Exception cause) {
    String type = cause.getClass().getSimpleName();
    int status = failure.code().httpStatus();
    return ErrorFormat.start(status, failure)
        .contentType(MediaType.APPLICATION_JSON)
        .body(new Refusal(new Refusal.Reason(failure.getMessage(), type, status)));
  }

  private TableState find(Access access, String namespace, String table) {
    return IndexId.tryParse(table)
        .filter(id -> namespace.equals(access.tenant().value()))
        .filter(access::allows)
        .flatMap(id -> indexes.find(access.tenant(), id))
        .orElseThrow(
            () -> new NoSuchTableException("There is no table \"%s.%s\".", namespace, table));
  }

  private static List<String> own(Access access, String namespace) {
    if (!namespace.equals(access.tenant().value())) {
      throw new NoSuchNamespaceException(
          "There is no namespace \"%s\". Yours is \"%s\".", namespace, access.tenant());
    }
    return List.of(namespace);
  }
}
