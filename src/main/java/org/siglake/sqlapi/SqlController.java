package org.siglake.sqlapi;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.connector.ClientAbortException;
import org.siglake.errors.ErrorCode;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.query.QueryCall;
import org.siglake.query.QuerySettings;
import org.siglake.query.SqlRequest;
import org.siglake.query.format.Format;
import org.siglake.query.format.RecordsWriter;
import org.siglake.query.format.ResultWriter;
import org.siglake.query.format.Spool;
import org.siglake.query.http.HttpQueries;
import org.siglake.query.jobs.Jobs;
import org.siglake.security.Identity;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.Query;
import org.siglake.storage.ScratchDirectory;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** The routes that take SQL. */
@ServedOn(Port.QUERY)
@Tag(name = "SQL")
record SqlController(
    HttpQueries queries,
    Jobs jobs,
    QuerySettings settings,
    QueryBodies bodies,
    ScratchDirectory scratch) {
  private static final String RUN = "/api/v1/sql";
  private static final String EXPLAIN = "/api/v1/sql/explain";

  /** The answer to a dry run. */
  record DryRun(Cost cost) {}

  @PostMapping(RUN)
  @Operation(summary = "Run a query, estimate it, or submit it as a job")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = SqlRequest.class)))
  @ApiResponse(
      responseCode = "200",
      description = "The rows and what they cost, or for a dry run the cost alone",
      content = {
        @Content(schema = @Schema(anyOf = {RecordsWriter.Shape.class, DryRun.class})),
        @Content(mediaType = "application/x-ndjson"),
        @Content(mediaType = "text/csv")
      })
  @ApiResponse(
      responseCode = "202",
      description = "The job",
      content = @Content(schema = @Schema(implementation = JobController.Accepted.class)))
  void sql(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    queries.serve(
        caller,
        RUN,
        http,
        response,
        call -> {
          SqlRequest request = bodies.read(http, call, asked -> !asked.asksOnlyForCost());
          Query query = prepare(request, caller, call);
          if (request.asksOnlyForCost()) {
            queries.send(response, new DryRun(call.estimate(query)));
          } else if (request.runsAsJob()) {
            sendAccepted(new JobController.Accepted(jobs.submit(call, request)), response);
          } else if (request.resultFormat() == Format.RECORDS) {
            sendWhole(call, query, response);
          } else {
            stream(call, query, request.resultFormat(), response);
          }
        });
  }

  @PostMapping(EXPLAIN)
  @Operation(summary = "Show the plan and the cost of a query, without running it")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = SqlRequest.class)))
  @ApiResponse(
      responseCode = "200",
      description = "The plan",
      content = @Content(schema = @Schema(implementation = Explanation.class)))
  void explain(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    queries.serve(
        caller,
        EXPLAIN,
        http,
        response,
        call -> {
          SqlRequest request = bodies.read(http, call, asked -> false);
          queries.send(response, call.explain(prepare(request, caller, call)));
        });
  }

  private Query prepare(SqlRequest request, Identity caller, QueryCall call) {
    call.limitTime(request.timeoutWithin(settings.timeout()));
    return request.toQuery(caller.access(), settings, call.arrived());
  }

  private void sendAccepted(JobController.Accepted job, HttpServletResponse response)
      throws IOException {
    response.setStatus(HttpServletResponse.SC_ACCEPTED);
    response.setHeader(HttpHeaders.LOCATION, job.statusUrl());
    queries.send(response, job);
  }

  private void sendWhole(QueryCall call, Query query, HttpServletResponse response)
      throws IOException {
    try (Spool spool = new Spool(scratch.path(), settings.maxResult())) {
      ResultWriter writer = Format.RECORDS.writer(spool.output());
      writer.finish(call.run(query, writer));
      response.setContentType(Format.RECORDS.mediaType());
      response.setContentLengthLong(spool.size());
      spool.writeTo(response.getOutputStream());
    } catch (ClientAbortException | AsyncRequestNotUsableException e) {
      throw ErrorCode.CANCELLED.error(e, QueryCall.CALLER_LEFT);
    }
  }

  private static void stream(
      QueryCall call, Query query, Format format, HttpServletResponse response) {
    call.stream(
        query,
        format,
        block -> {
          if (!response.isCommitted()) {
            response.setContentType(format.mediaType());
            WarningHeaders.write(response, call.warnings());
          }
          response.getOutputStream().write(block);
          response.flushBuffer();
        });
  }
}
