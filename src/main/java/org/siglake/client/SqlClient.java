package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.output.WriterOutputStream;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs queries on a server. An interrupt cancels the thread's query. Thread-safe.
 *
 * @param allowPartial whether to take answers without the rows that the server cannot read now
 */
public record SqlClient(Endpoint endpoint, boolean allowPartial) {
  private static final String PATH = "/api/v1/sql";
  private static final String JSON = "application/json";
  private static final String WARNING_COUNT_HEADER = "x-siglake-warnings";
  private static final String WARNING_HEADER = "x-siglake-warning";
  private static final String RECORDS = "records";

  /** Someone is waiting for a key to take effect. */
  private static final Duration NAMES_TIMEOUT = Duration.ofSeconds(5);

  /**
   * Prints the result of a query, and returns what its reader must know to trust it.
   *
   * @throws SiglakeException also if the result ends early, when some of it may be printed
   */
  public List<String> print(String query, ResultFormat format, PrintWriter out)
      throws InvalidQueryException {
    if (!format.isStreamed()) {
      QueryResult result =
          parse(accepted(query, endpoint.post(PATH, JSON, request(query, RECORDS))));
      if (format == ResultFormat.TABLE) {
        new TablePrinter(result).print(out);
      } else {
        new TablePrinter(result).printExpanded(out);
      }
      return result.warnings();
    }
    Answer answer =
        accepted(
            query,
            endpoint.stream(
                PATH, JSON, request(query, format.toString()), format.mediaType(), printer(out)));
    if (!answer.hasType(format.mediaType())) {
      throw endpoint.failure(answer);
    }
    return warningsOf(answer.headers());
  }

  /** A stream has room for the number of its warnings, and for the first few. */
  private static List<String> warningsOf(HttpHeaders headers) {
    List<String> warnings = new ArrayList<>();
    headers.allValues(WARNING_HEADER).forEach(text -> warnings.add(Terminal.escape(text)));
    long more = headers.firstValueAsLong(WARNING_COUNT_HEADER).orElse(0) - warnings.size();
    if (more > 0) {
      warnings.add("There are %d more warnings, which --format table shows.".formatted(more));
    }
    return warnings;
  }

  /** The first column of a listing, or nothing if the server does not give it at once. */
  public List<String> names(String query) {
    try {
      Answer answer = endpoint.postOnce(PATH, JSON, request(query, RECORDS), NAMES_TIMEOUT);
      return answer.status() == 200
          ? parse(answer).rows().stream().map(row -> Terminal.escape(row.get(0).text())).toList()
          : List.of();
    } catch (SiglakeException e) {
      return List.of();
    }
  }

  /** A chunk may end inside a character. */
  private static Consumer<byte[]> printer(PrintWriter out) {
    OutputStream decoder =
        WriterOutputStream.builder()
            .setWriter(out)
            .setCharset(UTF_8)
            .setWriteImmediately(true)
            .getUnchecked();
    return chunk -> {
      Uncheck.run(() -> decoder.write(chunk));
      requireWritten(out);
    };
  }

  public static void requireWritten(PrintWriter out) {
    if (out.checkError()) {
      throw ErrorCode.INTERNAL.error("Not all of the result could be written.");
    }
  }

  private Answer accepted(String query, Answer answer) throws InvalidQueryException {
    if (answer.status() == 400) {
      JsonNode body = answer.json();
      throw new InvalidQueryException(
          answer.errorMessage(), query, body.path("line").asInt(0), body.path("column").asInt(0));
    }
    if (answer.status() != 200) {
      throw endpoint.failure(answer);
    }
    return answer;
  }

  private static QueryResult parse(Answer answer) {
    try {
      return QueryResult.parse(answer.body());
    } catch (JacksonException e) {
      throw ErrorCode.INTERNAL.error(
          e, "The answer is not a whole query result: " + Terminal.escape(e.getOriginalMessage()));
    }
  }

  private byte[] request(String query, String format) {
    return JsonMapper.shared().writeValueAsBytes(new Request(query, format, allowPartial));
  }

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  private record Request(
      String query, String format, @JsonProperty("allow_partial") boolean allowPartial) {}
}
