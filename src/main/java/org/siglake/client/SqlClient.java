package org.siglake.client;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs queries on a server. Thread-safe. */
public final class SqlClient {
  private static final Pattern PLACE = Pattern.compile("At line (\\d{1,9}), column (\\d{1,9})");

  private final Endpoint endpoint;

  public SqlClient(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  public QueryResult run(String query) throws InvalidQueryException {
    byte[] request = JsonMapper.shared().writeValueAsBytes(new Request(query));
    Answer answer = endpoint.post("/api/v1/sql", "application/json", request);
    if (answer.status() == 400) {
      throw invalid(query, answer);
    }
    if (answer.status() != 200) {
      throw endpoint.failure(answer);
    }
    try {
      return QueryResult.parse(answer.body());
    } catch (JacksonException e) {
      throw new SiglakeException(
          ErrorCode.INTERNAL,
          "The answer is not a whole query result: " + Terminal.escape(e.getOriginalMessage()),
          e);
    }
  }

  /** The place of the error is in keys of its own, or else at the start of the message. */
  private static InvalidQueryException invalid(String query, Answer answer) {
    String message = answer.errorMessage();
    Matcher place = PLACE.matcher(message);
    boolean worded = place.lookingAt();
    JsonNode body = answer.json();
    int line = body.path("line").asInt(worded ? Integer.parseInt(place.group(1)) : 0);
    int column = body.path("column").asInt(worded ? Integer.parseInt(place.group(2)) : 0);
    return new InvalidQueryException(message, query, line, column);
  }

  private record Request(String query) {}
}
