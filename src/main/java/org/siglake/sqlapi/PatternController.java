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
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.patterns.PatternFinder;
import org.siglake.patterns.PatternList;
import org.siglake.query.http.HttpQueries;
import org.siglake.security.Identity;
import org.siglake.sql.FieldScope;
import org.siglake.sql.LogTable;
import org.siglake.sql.Period;
import org.siglake.sql.TableOutline;
import org.siglake.sql.tree.SelectBuilder;
import org.springframework.web.bind.annotation.GetMapping;

/** The route that tells which kinds of line there are. Each request is admitted as a query. */
@ServedOn(Port.QUERY)
@Tag(name = "Patterns")
record PatternController(HttpQueries queries, Clock clock) {
  private static final String PATTERNS = "/api/v1/patterns";
  private static final int DEFAULT_LIMIT = 100;

  @GetMapping(PATTERNS)
  @Operation(summary = "Group a sample of lines into templates, with their counts over time")
  @Parameter(in = QUERY, name = FieldRequest.INDEX, description = FieldController.INDEX)
  @Parameter(
      in = QUERY,
      name = FieldRequest.SEARCH,
      description = "The rows to group, as search() takes it")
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
          FieldScope scope = asked.scope(caller.tenant(), DEFAULT_LIMIT, clock.instant());
          Optional<Duration> step = asked.step();
          Map<LogTable, Supplier<SelectBuilder>> sources = new LinkedHashMap<>();
          for (TableOutline outline : call.outlines(scope.index(), scope.times())) {
            LogTable table = new LogTable(outline);
            sources.put(
                table,
                () -> LogTable.matching(table.rows(Period.of(scope.times())), asked.search()));
          }
          queries.send(response, PatternFinder.find(call, sources, step, scope.limit()));
        });
  }
}
