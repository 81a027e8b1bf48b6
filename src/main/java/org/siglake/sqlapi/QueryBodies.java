package org.siglake.sqlapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.QueryCall;
import org.siglake.query.SqlRequest;
import org.siglake.sql.SqlSettings;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** Reads the JSON of a query whatever its content type, as {@code curl -d} calls JSON a form. */
@RoleComponent(Roles.QUERY)
record QueryBodies(SqlSettings limits) {
  /** JSON may spell one byte of the SQL with six. */
  private static final int MAX_ESCAPE_BYTES = 6;

  private static final int OTHER_KEYS_BYTES = 4096;

  /** A body waits on the heap, so each such piece of it takes a place in the queue. */
  private static final int PIECE_BYTES = 64 * 1024;

  private static final String EXAMPLE = " Send a JSON object such as {\"query\": \"SELECT 1\"}.";

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  /** Describes the request to the audit even if it is refused. */
  SqlRequest read(HttpServletRequest http, QueryCall call, Predicate<SqlRequest> wantsRows) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    SqlRequest request = null;
    try {
      receive(http, body, call);
      SqlRequest parsed = parse(body.toByteArray(), SqlRequest.class, EXAMPLE);
      if (parsed.query() == null) {
        throw SiglakeException.invalid("The body has no \"query\"." + EXAMPLE);
      }
      request = parsed;
      request.validate();
      return request;
    } finally {
      SqlRequest known = request == null ? SqlRequest.ofText(body.toString(UTF_8)) : request;
      call.describe(known, wantsRows.test(known));
    }
  }

  <T extends Record> T read(HttpServletRequest http, QueryCall call, Class<T> type) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    receive(http, body, call);
    return parse(body.toByteArray(), type, "");
  }

  private void receive(HttpServletRequest http, ByteArrayOutputStream body, QueryCall call) {
    while (true) {
      byte[] piece;
      try {
        piece = http.getInputStream().readNBytes(PIECE_BYTES);
      } catch (IOException e) {
        throw ErrorCode.INVALID_INPUT.error(e, "The body did not arrive whole.");
      }
      body.writeBytes(piece);
      if (body.size() > limits.maxSqlSize().toBytes() * MAX_ESCAPE_BYTES + OTHER_KEYS_BYTES) {
        throw ErrorCode.TOO_LARGE.error(
            "The body is too large for SQL text within the limit of %s bytes.",
            limits.maxSqlSize().toBytes());
      }
      if (piece.length < PIECE_BYTES) {
        return;
      }
      call.takePlace();
    }
  }

  private static <T extends Record> T parse(byte[] body, Class<T> type, String example) {
    try {
      T request = JSON.readValue(body, type);
      if (request == null) {
        throw SiglakeException.invalid("The body is null." + example);
      }
      return request;
    } catch (UnrecognizedPropertyException e) {
      throw SiglakeException.invalid(
          "Unknown key \"%s\". The keys are %s.",
          e.getPropertyName(),
          e.getKnownPropertyIds().stream()
              .map(String::valueOf)
              .sorted()
              .collect(Collectors.joining(", ")));
    } catch (MismatchedInputException e) {
      throw SiglakeException.invalid(
          e.getPath().isEmpty()
              ? "The body is not a JSON object." + example
              : "The value of \"%s\" has the wrong type."
                  .formatted(e.getPath().get(0).getPropertyName()));
    } catch (JacksonException e) {
      throw SiglakeException.invalid("The body is not valid JSON." + example);
    }
  }
}
