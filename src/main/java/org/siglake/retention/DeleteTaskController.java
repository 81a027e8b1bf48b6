package org.siglake.retention;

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
import org.siglake.mapping.ConfigJson;
import org.siglake.platform.Port;
import org.siglake.platform.Roles;
import org.siglake.platform.ServedOn;
import org.siglake.tenancy.AdminOnly;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Profile;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Roles.QUERY)
@ServedOn(Port.QUERY)
@AdminOnly
@Tag(name = "Delete tasks")
@RequestMapping(DeleteTaskController.PATH)
class DeleteTaskController {
  static final String PATH = "/api/v1/delete-tasks";

  private final DeleteTasks tasks;

  DeleteTaskController(DeleteTasks tasks) {
    this.tasks = tasks;
  }

  @PostMapping
  @Operation(summary = "Delete the rows acknowledged so far for which a predicate holds")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = DeleteRequest.class)))
  @ApiResponse(responseCode = "201", description = "The task, which a compactor will run")
  ResponseEntity<DeleteTask> createDeleteTask(TenantId tenant, InputStream body)
      throws IOException {
    DeleteTask task =
        tasks.create(
            tenant, ConfigJson.read(body.readNBytes(ConfigJson.ENOUGH_BYTES), DeleteRequest.class));
    return ResponseEntity.created(URI.create(PATH + "/" + task.taskId())).body(task);
  }

  @GetMapping
  @Operation(summary = "List the delete tasks, newest first")
  List<DeleteTask> listDeleteTasks(TenantId tenant) throws IOException {
    return tasks.list(tenant);
  }

  @GetMapping("/{id}")
  @Operation(summary = "Show how far a delete task has come")
  DeleteTask getDeleteTask(TenantId tenant, @PathVariable String id) throws IOException {
    return tasks.get(tenant, id);
  }
}
