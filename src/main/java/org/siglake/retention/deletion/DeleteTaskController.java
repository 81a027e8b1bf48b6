package org.siglake.retention.deletion;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.siglake.audit.AuditLog;
import org.siglake.errors.SiglakeException;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.ConfigJson;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import tools.jackson.databind.JsonNode;

@ServedOn(Port.QUERY)
@Tag(name = "Delete tasks")
@RequestMapping(DeleteTaskController.PATH)
record DeleteTaskController(DeleteTasks tasks, DeleteDryRuns dryRuns, AuditLog audit) {
  static final String PATH = "/api/v1/delete-tasks";

  @Bean
  static SecurityFilterChain deleteTaskChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allow(Scope.ADMIN, PATH + "/**").build();
  }

  @PostMapping
  @Operation(summary = "Delete the rows acknowledged so far for which a predicate holds")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = DeleteRequest.class)))
  @ApiResponse(
      responseCode = "201",
      description = "The task, which a compactor will run",
      content = @Content(schema = @Schema(implementation = DeleteReport.class)))
  @ApiResponse(
      responseCode = "200",
      description = "For a dry run, what would go",
      content = @Content(schema = @Schema(implementation = DeleteDryRuns.Result.class)))
  ResponseEntity<Object> createDeleteTask(TenantId tenant, HttpServletRequest http)
      throws IOException {
    if (StringUtils.hasLength(http.getQueryString())) {
      throw SiglakeException.invalid(
          "A delete task takes nothing in its URL, so \"%s\" would be ignored. Put it in the body.",
          http.getQueryString());
    }
    byte[] body = http.getInputStream().readNBytes(ConfigJson.ENOUGH_BYTES);
    DeleteRequest request = ConfigJson.read(body, DeleteRequest.class);
    if (ConfigJson.read(body, JsonNode.class).path("dry_run").isNull()) {
      throw SiglakeException.invalid("dry_run must be true or false.");
    }
    // The queries that found the rows have most likely just run, and are to be counted.
    audit.flush();
    if (request.dryRun()) {
      return ResponseEntity.ok(dryRuns.count(tenant, request));
    }
    DeleteReport task = DeleteReport.of(tasks.create(tenant, request));
    return ResponseEntity.created(URI.create(PATH + "/" + task.taskId())).body(task);
  }

  @GetMapping
  @Operation(summary = "List the delete tasks, newest first")
  List<DeleteReport> listDeleteTasks(TenantId tenant) throws IOException {
    return tasks.list(tenant).stream()
        .collect(
            Collectors.groupingBy(DeleteTask::requestId, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(DeleteReport::of)
        .toList();
  }

  @GetMapping("/{id}")
  @Operation(summary = "Show how far a delete task has come")
  DeleteReport getDeleteTask(TenantId tenant, @PathVariable String id) throws IOException {
    return DeleteReport.of(tasks.get(tenant, id));
  }
}
