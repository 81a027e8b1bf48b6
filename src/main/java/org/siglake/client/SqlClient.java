package org.siglake.client;

import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs queries on a server. Thread-safe. */
public final class SqlClient {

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

  private static InvalidQueryException invalid(String query, Answer answer) {
    JsonNode body = answer.json();
    return new InvalidQueryException(
        answer.errorMessage(), query, body.path("line").asInt(0), body.path("column").asInt(0));
  }

  private record Request(String query) {}
}
