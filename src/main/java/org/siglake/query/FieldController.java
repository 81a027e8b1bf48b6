package org.siglake.query;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import org.siglake.audit.AuditRecord;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.platform.Roles;
import org.siglake.query.Submission.Ending;
import org.siglake.sql.FieldList;
import org.siglake.sql.FieldQueries;
import org.siglake.sql.FieldScope;
import org.siglake.sql.ValueList;
import org.siglake.tenancy.Identity;
import org.siglake.tenancy.ReadsRows;
import org.springframework.context.annotation.Profile;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The routes that tell which fields rows have, and which values. Each is admitted as a query. */
@RestController
@Profile(Roles.QUERY)
@ServedOn(Port.QUERY)
@ReadsRows
@Tag(name = "Fields")
class FieldController {
  private static final String FIELDS = "/api/v1/fields";
  private static final String VALUES = "/api/v1/fields/values";
  private static final int DEFAULT_FIELDS = 1000;
  private static final int DEFAULT_VALUES = 10;

  private static final String INDEX = "A table or a pattern; by default *";
  private static final String START = "The first time: RFC 3339, an epoch number, or now-15m";
  private static final String END = "The time at which the range ends, which is not included";
  private static final String PARTIAL = "true to answer without rows that cannot be read now";

  private final Admission admission;
  private final FieldQueries queries;
  private final Clock clock;
  private final JsonMapper mapper;

  FieldController(Admission admission, FieldQueries queries, Clock clock, JsonMapper mapper) {
    this.admission = admission;
    this.queries = queries;
    this.clock = clock;
    this.mapper = mapper;
  }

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
    admission.serveParameters(
        caller,
        FIELDS,
        request,
        response,
        parameters -> {
          FieldScope scope =
              FieldRequest.parse(parameters, FieldRequest.OF_LIST)
                  .scope(caller.tenant(), DEFAULT_FIELDS, clock.instant());
          return (submission, exchange) -> {
            FieldList fields = exchange.await(handle -> queries.list(scope, handle));
            return send(response, fields, fields.truncated());
          };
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
    admission.serveParameters(
        caller,
        VALUES,
        request,
        response,
        parameters -> {
          FieldRequest asked = FieldRequest.parse(parameters, FieldRequest.OF_VALUES);
          FieldScope scope = asked.scope(caller.tenant(), DEFAULT_VALUES, clock.instant());
          String field = asked.field();
          return (submission, exchange) -> {
            ValueList values =
                exchange.await(handle -> queries.values(scope, field, asked.search(), handle));
            return send(response, values, values.truncated());
          };
        });
  }

  private Optional<Ending> send(HttpServletResponse response, Object body, boolean truncated)
      throws IOException {
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.getOutputStream().write(mapper.writeValueAsBytes(body));
    return Optional.of(new Ending(AuditRecord.Status.SUCCEEDED, null, truncated, null));
  }
}
