package org.siglake.query;

import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Port;
import org.siglake.platform.Roles;
import org.siglake.platform.ServedOn;
import org.siglake.platform.SiglakeException;
import org.siglake.sql.Query;
import org.siglake.sql.QueryEngine;
import org.siglake.sql.SqlSettings;
import org.siglake.tenancy.ReadsRows;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Profile;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** {@code POST /api/v1/sql}. */
@RestController
@Profile(Roles.QUERY)
@ServedOn(Port.QUERY)
@ReadsRows
@Tag(name = "SQL")
class SqlController {
  /** JSON may spell one byte of the SQL with six. */
  private static final int MAX_ESCAPE_BYTES = 6;

  private static final int OTHER_KEYS_BYTES = 4096;

  private final QueryEngine engine;
  private final SqlSettings settings;
  private final JsonMapper mapper;

  SqlController(QueryEngine engine, SqlSettings settings, JsonMapper mapper) {
    this.engine = engine;
    this.settings = settings;
    // A flush after each number would be a write to disk for each.
    this.mapper = mapper.rebuild().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE).build();
  }

  /** Reads the body itself, because {@code curl -d} calls JSON a form. */
  @PostMapping("/api/v1/sql")
  @Operation(summary = "Run a query")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = SqlRequest.class)))
  @ApiResponse(
      responseCode = "200",
      description = "The rows, and what they cost",
      content = @Content(schema = @Schema(implementation = RecordsAnswer.Shape.class)))
  void sql(TenantId tenant, InputStream body, HttpServletResponse response) throws IOException {
    Query query = SqlRequest.parse(read(body)).toQuery(tenant);
    try (RecordsAnswer answer = new RecordsAnswer(mapper, settings.spillDirectory())) {
      long size = answer.finish(engine.execute(query, answer));
      response.setContentType(MediaType.APPLICATION_JSON_VALUE);
      response.setContentLengthLong(size);
      answer.writeTo(response.getOutputStream());
    }
  }

  @Hidden
  @PostMapping("/api/v1/sql/explain")
  void explain() {
    throw new SiglakeException(
        ErrorCode.NOT_IMPLEMENTED,
        "Explain is not supported. Every answer of /api/v1/sql has the query's cost.");
  }

  private byte[] read(InputStream body) throws IOException {
    long maxSqlBytes = settings.maxSqlSize().toBytes();
    int limit =
        (int) Math.min(Integer.MAX_VALUE, maxSqlBytes * MAX_ESCAPE_BYTES + OTHER_KEYS_BYTES);
    byte[] bytes = body.readNBytes(limit);
    if (body.read() >= 0) {
      throw new SiglakeException(
          ErrorCode.TOO_LARGE,
          "The body is too large for SQL text within the limit of " + maxSqlBytes + " bytes.");
    }
    return bytes;
  }
}
