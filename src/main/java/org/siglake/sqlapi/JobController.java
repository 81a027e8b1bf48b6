package org.siglake.sqlapi;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.query.SqlRequest;
import org.siglake.query.format.RecordsWriter;
import org.siglake.query.jobs.Job;
import org.siglake.query.jobs.Jobs;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** The routes of batch jobs. */
@ServedOn(Port.QUERY)
@Tag(name = "Jobs")
record JobController(Jobs jobs) {
  private static final String JOBS = "/api/v1/jobs/";
  private static final String RESULT = "/result";

  /** The answer to a query that has become a job. */
  @Schema(name = "AcceptedJob")
  record Accepted(UUID jobId, String statusUrl, String resultUrl, String priority) {
    Accepted(UUID id) {
      this(id, JOBS + id, JOBS + id + RESULT, SqlRequest.BATCH);
    }
  }

  /** A job as its tenant sees it. */
  @Schema(name = "Job")
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record View(
      UUID jobId,
      Job.Status status,
      String format,
      Instant submittedAt,
      @Nullable Instant startedAt,
      @Nullable Instant endedAt,
      @Nullable Instant expiresAt,
      Cost cost,
      @Nullable Long rowCount,
      @Nullable Boolean truncated,
      QueryOutcome.@Nullable Stats stats,
      @Nullable String error) {}

  @GetMapping(JOBS + "{id}")
  @Operation(summary = "Get the status of a job")
  View status(Access access, @PathVariable("id") String id) throws IOException {
    return view(jobs.current(access, id));
  }

  @GetMapping(JOBS + "{id}" + RESULT)
  @Operation(summary = "Get the result of a job that has succeeded")
  @ApiResponse(
      responseCode = "200",
      description = "The rows, in the format that the job was submitted with",
      content = {
        @Content(schema = @Schema(implementation = RecordsWriter.Shape.class)),
        @Content(mediaType = "application/x-ndjson"),
        @Content(mediaType = "text/csv")
      })
  void result(Access access, @PathVariable("id") String id, HttpServletResponse response)
      throws IOException {
    Job job = jobs.current(access, id);
    jobs.sendResult(
        job,
        result -> {
          WarningHeaders.write(response, job.report().estimate().warnings());
          response.setContentType(job.format().mediaType());
          response.setContentLengthLong(job.resultBytes());
          result.transferTo(response.getOutputStream());
        });
  }

  @DeleteMapping(JOBS + "{id}")
  @Operation(summary = "Cancel a job")
  View cancel(Access access, @PathVariable("id") String id) {
    return view(jobs.cancel(access, id));
  }

  private View view(Job job) {
    QueryOutcome outcome = job.report().outcome();
    return new View(
        job.id(),
        job.status(),
        job.format().toString(),
        job.submitted(),
        job.started(),
        job.status().hasEnded() ? job.updated() : null,
        jobs.expiry(job).orElse(null),
        job.report().estimate(),
        outcome == null ? null : outcome.rowCount(),
        outcome == null ? null : outcome.truncated(),
        outcome == null ? null : outcome.stats(),
        job.report().error());
  }
}
