package org.siglake.sqlapi;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.query.http.HttpQueries;
import org.siglake.query.tail.TailPage;
import org.siglake.query.tail.TailQuery;
import org.siglake.query.tail.TailService;
import org.siglake.security.Identity;
import org.springframework.web.bind.annotation.PostMapping;

/** The route by which a reader follows tables. Each request is admitted as a query. */
@ServedOn(Port.QUERY)
@Tag(name = "Tail")
record TailController(HttpQueries queries, TailService tails, QueryBodies bodies) {
  private static final String TAIL = "/api/v1/tail";
  private static final int DEFAULT_LIMIT = 1000;

  /** Every key may be left out. */
  record TailRequest(
      @Schema(description = "A table or a pattern; by default *") @Nullable String index,
      @Schema(description = "The rows to follow, as search() takes it") @Nullable String search,
      @Schema(description = "A condition in SQL that they must also meet") @Nullable String where,
      @Schema(description = "That of the last answer") @Nullable String cursor,
      @Schema(
              description =
                  "The most rows to start with, or that may wait; by default " + DEFAULT_LIMIT)
          @Nullable Integer limit) {}

  @PostMapping(TAIL)
  @Operation(summary = "Get the rows that have arrived since the last answer")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = TailRequest.class)))
  @ApiResponse(
      responseCode = "200",
      description = "The rows, and the cursor for the next request",
      content = @Content(schema = @Schema(implementation = TailPage.class)))
  void tail(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    queries.serve(
        caller,
        TAIL,
        http,
        response,
        call -> {
          TailRequest request = bodies.read(http, call, TailRequest.class);
          String where = requireNonNullElse(request.where(), "");
          TailQuery query =
              new TailQuery(
                  requireNonNullElse(request.index(), "*"),
                  Optional.of(where)
                      .filter(text -> !text.isBlank())
                      .map(text -> () -> call.condition(text)),
                  requireNonNullElse(request.search(), ""),
                  request.cursor(),
                  requireNonNullElse(request.limit(), DEFAULT_LIMIT));
          call.describe(
              "index=%s&search=%s%s"
                  .formatted(
                      query.tables(), query.search(), where.isBlank() ? "" : "&where=" + where));
          queries.send(response, tails.next(call, query));
        });
  }
}
