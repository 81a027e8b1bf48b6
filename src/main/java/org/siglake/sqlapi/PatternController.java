package org.siglake.sqlapi;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.patterns.DifferenceFinder;
import org.siglake.patterns.Differences;
import org.siglake.patterns.PatternFinder;
import org.siglake.patterns.PatternList;
import org.siglake.query.http.HttpQueries;
import org.siglake.security.Identity;
import org.siglake.sql.FieldScope;
import org.springframework.web.bind.annotation.GetMapping;

/**
 * The routes that tell which kinds of line there are, and which are new. Each request is admitted
 * as a query.
 */
@ServedOn(Port.QUERY)
@Tag(name = "Patterns")
record PatternController(HttpQueries queries, Clock clock) {
  private static final String PATTERNS = "/api/v1/patterns";
  private static final String DIFFERENCES = PATTERNS + "/changes";
  private static final String SEARCH = "The rows to look at, as search() takes it";
  private static final String WHERE = "A condition in SQL that they must also meet";
  private static final int DEFAULT_LIMIT = 100;
  private static final int DEFAULT_FINDINGS = 20;

  @GetMapping(PATTERNS)
  @Operation(summary = "Group a sample of lines into templates, with their counts over time")
  @Parameter(in = QUERY, name = FieldRequest.INDEX, description = FieldController.INDEX)
  @Parameter(in = QUERY, name = FieldRequest.SEARCH, description = SEARCH)
  @Parameter(in = QUERY, name = FieldRequest.WHERE, description = WHERE)
  @Parameter(in = QUERY, name = FieldRequest.START, description = FieldController.START)
  @Parameter(in = QUERY, name = FieldRequest.END, description = FieldController.END)
  @Parameter(
      in = QUERY,
      name = FieldRequest.STEP,
      description = "The seconds that each count over time covers; by default there are none")
  @Parameter(
      in = QUERY,
      name = FieldRequest.LIMIT,
      description = "The most templates; by default " + DEFAULT_LIMIT)
  @ApiResponse(
      responseCode = "200",
      description = "The templates, the most common first",
      content = @Content(schema = @Schema(implementation = PatternList.class)))
  void listPatterns(Identity caller, HttpServletRequest request, HttpServletResponse response) {
    queries.serve(
        caller,
        PATTERNS,
        request,
        response,
        call -> {
          FieldRequest asked = FieldController.read(request, FieldRequest.OF_PATTERNS, call);
          FieldScope scope = asked.scope(caller.access(), DEFAULT_LIMIT, clock.instant());
          Optional<Duration> step = asked.step();
          queries.send(
              response,
              PatternFinder.find(
                  call, asked.rows().sources(call, scope.times()), step, scope.limit()));
        });
  }

  @GetMapping(DIFFERENCES)
  @Operation(
      summary =
          "List the templates and values that are new or far more common in a period than before it")
  @Parameter(in = QUERY, name = FieldRequest.INDEX, description = FieldController.INDEX)
  @Parameter(in = QUERY, name = FieldRequest.SEARCH, description = SEARCH)
  @Parameter(in = QUERY, name = FieldRequest.WHERE, description = WHERE)
  @Parameter(
      in = QUERY,
      name = FieldRequest.START,
      required = true,
      description = FieldController.START)
  @Parameter(
      in = QUERY,
      name = FieldRequest.END,
      required = true,
      description = FieldController.END)
  @Parameter(
      in = QUERY,
      name = FieldRequest.LIMIT,
      description = "The most findings; by default " + DEFAULT_FINDINGS)
  @ApiResponse(
      responseCode = "200",
      description = "The findings, the most telling first",
      content = @Content(schema = @Schema(implementation = Differences.class)))
  void listDifferences(Identity caller, HttpServletRequest request, HttpServletResponse response) {
    queries.serve(
        caller,
        DIFFERENCES,
        request,
        response,
        call -> {
          FieldRequest asked = FieldController.read(request, FieldRequest.OF_DIFFERENCES, call);
          FieldScope scope = asked.scope(caller.access(), DEFAULT_FINDINGS, clock.instant());
          queries.send(
              response, DifferenceFinder.find(call, asked.rows(), scope.times(), scope.limit()));
        });
  }
}
