package org.siglake.client.lines;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.siglake.client.Answer;
import org.siglake.client.Endpoint;
import org.siglake.client.Terminal;
import org.siglake.errors.SiglakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** The query port, for questions whose answer is one JSON object. Not thread-safe. */
public final class LogServer {
  /** Numbers keep their digits. */
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /** Longer than a query may take, so that it ends only a connection that has died in silence. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final Pattern PLACE_IN_SQL = Pattern.compile("^At line \\d+, column \\d+: ");

  private final Endpoint endpoint;
  private final PrintWriter err;
  private final Set<String> said = new HashSet<>();

  public LogServer(Endpoint endpoint, PrintWriter err) {
    this.endpoint = endpoint;
    this.err = err;
  }

  JsonNode ask(String path, Map<String, Object> request) {
    return read(endpoint.post(path, "application/json", JSON.writeValueAsBytes(request)));
  }

  /** Nothing if the server is away or busy, which may pass. */
  Optional<JsonNode> tryAsk(String path, Map<String, Object> request) {
    Answer answer;
    try {
      answer =
          endpoint.postOnce(path, "application/json", JSON.writeValueAsBytes(request), PATIENCE);
    } catch (SiglakeException away) {
      return Optional.empty();
    }
    return answer.isBusy() || answer.isFromAGateway()
        ? Optional.empty()
        : Optional.of(read(answer));
  }

  void say(String note) {
    err.println("siglake: " + Terminal.escape(note));
    err.flush();
  }

  /** Says each of the server's warnings once. */
  void warn(JsonNode warnings) {
    warnings.valueStream().map(JsonNode::asString).filter(said::add).forEach(this::say);
  }

  private JsonNode read(Answer answer) {
    if (answer.status() == 400) {
      throw SiglakeException.invalid(PLACE_IN_SQL.matcher(answer.errorMessage()).replaceFirst(""));
    }
    try {
      JsonNode json = JSON.readTree(answer.body());
      if (answer.status() == 200 && json.path("rows").isArray()) {
        return json;
      }
      throw endpoint.failure(answer);
    } catch (JacksonException notOurs) {
      throw endpoint.failure(answer);
    }
  }
}
