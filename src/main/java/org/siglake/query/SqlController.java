package org.siglake.query;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.platform.Roles;
import org.siglake.query.Submission.Ending;
import org.siglake.query.format.Format;
import org.siglake.query.format.RecordsWriter;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.Query;
import org.siglake.sql.QueryEngine;
import org.siglake.sql.SqlSettings;
import org.siglake.tenancy.Identity;
import org.siglake.tenancy.ReadsRows;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/**
 * The routes that take a query. They read the body themselves, as {@code curl -d} calls JSON a
 * form.
 */
@RestController
@Profile(Roles.QUERY)
@ServedOn(Port.QUERY)
@ReadsRows
@Tag(name = "SQL")
class SqlController {
  private final Admission admission;
  private final QueryEngine engine;
  private final Jobs jobs;
  private final QuerySettings settings;
  private final Path spillDirectory;
  private final JsonMapper mapper;

  /** The answer to a dry run. */
  record DryRun(Cost cost) {}

  SqlController(
      Admission admission,
      QueryEngine engine,
      Jobs jobs,
      QuerySettings settings,
      SqlSettings sql,
      JsonMapper mapper) {
    this.admission = admission;
    this.engine = engine;
    this.jobs = jobs;
    this.settings = settings;
    this.spillDirectory = sql.spillDirectory();
    this.mapper = mapper;
  }

  @PostMapping(Submission.RUN)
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
  void sql(Identity caller, HttpServletRequest request, HttpServletResponse response) {
    admission.serve(
        caller,
        Submission.RUN,
        request,
        response,
        (submission, exchange) -> answer(submission, exchange, response));
  }

  @PostMapping(Submission.EXPLAIN)
  @Operation(summary = "Show the plan and the cost of a query, without running it")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = SqlRequest.class)))
  @ApiResponse(
      responseCode = "200",
      description = "The plan",
      content = @Content(schema = @Schema(implementation = Explanation.class)))
  void explain(Identity caller, HttpServletRequest request, HttpServletResponse response) {
    admission.serve(
        caller,
        Submission.EXPLAIN,
        request,
        response,
        (submission, exchange) -> {
          Query query = submission.request().toQuery(caller.tenant(), settings);
          Explanation explanation = exchange.await(handle -> engine.explain(query, handle));
          send(response, explanation);
          return Optional.of(Ending.planned(explanation.cost()));
        });
  }

  private Optional<Ending> answer(
      Submission submission, Exchange exchange, HttpServletResponse response) throws IOException {
    SqlRequest request = submission.request();
    Query query = request.toQuery(submission.caller().tenant(), settings);
    if (request.asksOnlyForCost()) {
      Cost cost = exchange.await(handle -> engine.estimate(query, handle));
      send(response, new DryRun(cost));
      return Optional.of(Ending.planned(cost));
    }
    if (request.runsAsJob()) {
      Cost cost = exchange.await(handle -> engine.estimate(query, handle));
      query.limits().check(cost);
      JobController.Accepted job = new JobController.Accepted(jobs.submit(submission, cost));
      response.setStatus(HttpServletResponse.SC_ACCEPTED);
      response.setHeader(HttpHeaders.LOCATION, job.statusUrl());
      send(response, job);
      return Optional.empty();
    }
    if (request.resultFormat() != Format.RECORDS) {
      return Optional.of(Ending.of(exchange.stream(engine, query, request.resultFormat())));
    }
    try (Spool spool = new Spool(spillDirectory, settings.maxResult())) {
      return Optional.of(Ending.of(exchange.sendWhole(engine, query, spool)));
    }
  }

  private void send(HttpServletResponse response, Object body) throws IOException {
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.getOutputStream().write(mapper.writeValueAsBytes(body));
  }
}
