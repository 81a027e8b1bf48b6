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
import java.util.List;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.query.QueryCall;
import org.siglake.query.http.HttpQueries;
import org.siglake.security.Identity;
import org.siglake.sql.FieldList;
import org.siglake.sql.FieldScope;
import org.siglake.sql.ValueList;
import org.springframework.web.bind.annotation.GetMapping;

/** The routes that tell which fields rows have, and which values. Each is admitted as a query. */
@ServedOn(Port.QUERY)
@Tag(name = "Fields")
record FieldController(HttpQueries queries, Clock clock) {
  private static final String FIELDS = "/api/v1/fields";
  private static final String VALUES = "/api/v1/fields/values";
  private static final int DEFAULT_FIELDS = 1000;
  private static final int DEFAULT_VALUES = 10;

  static final String INDEX = "A table or a pattern; by default *";
  static final String START = "The first time: RFC 3339, an epoch number, or now-15m";
  static final String END = "The time at which the range ends, which is not included";
  private static final String PARTIAL = "true to answer without rows that cannot be read now";

  @GetMapping(FIELDS)
  @Operation(summary = "List the fields of a table or a pattern, with types and counts")
  @Parameter(in = QUERY, name = FieldRequest.INDEX, description = INDEX)
  @Parameter(in = QUERY, name = FieldRequest.START, description = START)
  @Parameter(in = QUERY, name = FieldRequest.END, description = END)
  @Parameter(in = QUERY, name = FieldRequest.PREFIX, description = "What the names begin with")
  @Parameter(
      in = QUERY,
      name = FieldRequest.LIMIT,
      description = "The most fields; by default " + DEFAULT_FIELDS)
  @Parameter(in = QUERY, name = FieldRequest.ALLOW_PARTIAL, description = PARTIAL)
  @ApiResponse(
      responseCode = "200",
      description = "The fields, the most common first",
      content = @Content(schema = @Schema(implementation = FieldList.class)))
  void listFields(Identity caller, HttpServletRequest request, HttpServletResponse response) {
    queries.serve(
        caller,
        FIELDS,
        request,
        response,
        call -> {
          FieldRequest asked = read(request, FieldRequest.OF_LIST, call);
          FieldScope scope = asked.scope(caller.access(), DEFAULT_FIELDS, clock.instant());
          queries.send(response, call.fields(scope));
        });
  }

  @GetMapping(VALUES)
  @Operation(summary = "Count the most common values of a field")
  @Parameter(in = QUERY, name = FieldRequest.INDEX, description = INDEX)
  @Parameter(
      in = QUERY,
      name = FieldRequest.FIELD,
      description = "Any name that a search takes",
      required = true)
  @Parameter(
      in = QUERY,
      name = FieldRequest.SEARCH,
      description = "The rows to count, as search() takes it")
  @Parameter(in = QUERY, name = FieldRequest.START, description = START)
  @Parameter(in = QUERY, name = FieldRequest.END, description = END)
  @Parameter(in = QUERY, name = FieldRequest.PREFIX, description = "What the values begin with")
  @Parameter(
      in = QUERY,
      name = FieldRequest.LIMIT,
      description = "The most values; by default " + DEFAULT_VALUES)
  @Parameter(in = QUERY, name = FieldRequest.ALLOW_PARTIAL, description = PARTIAL)
  @ApiResponse(
      responseCode = "200",
      description = "The values, the most common first",
      content = @Content(schema = @Schema(implementation = ValueList.class)))
  void listFieldValues(Identity caller, HttpServletRequest request, HttpServletResponse response) {
    queries.serve(
        caller,
        VALUES,
        request,
        response,
        call -> {
          FieldRequest asked = read(request, FieldRequest.OF_VALUES, call);
          FieldScope scope = asked.scope(caller.access(), DEFAULT_VALUES, clock.instant());
          queries.send(response, call.values(scope, asked.field(), asked.search()));
        });
  }

  static FieldRequest read(HttpServletRequest request, List<String> known, QueryCall call) {
    call.describe(HttpQueries.describe(request.getParameterMap()));
    return FieldRequest.parse(request.getParameterMap(), known);
  }
}
