package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The streams that a healthy server does not give on demand come here from a stand-in. */
class SqlClientTest {
  private final StringWriter out = new StringWriter();
  private HttpServer server;
  private SqlClient client;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    client =
        new SqlClient(
            new Endpoint(url, "--endpoint", null, new PrintWriter(Writer.nullWriter())), false);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void failsIfTheStreamIsCutBetweenTwoRows() {
    server.createContext(
        "/",
        exchange -> {
          OutputStream body = begin(exchange, "text/csv");
          body.write("n\n1\n".getBytes(UTF_8));
          body.flush();
          throw new IOException("The server drops the connection.");
        });

    assertThatThrownBy(this::print).hasMessageContaining("broke before the answer was complete");
  }

  @Test
  void stopsAnEndlessStreamWhenNobodyReadsIt() {
    server.createContext(
        "/",
        exchange -> {
          OutputStream body = begin(exchange, "text/csv");
          while (true) {
            body.write("1\n".repeat(1000).getBytes(UTF_8));
          }
        });
    PrintWriter closed = new PrintWriter(out);
    closed.close();

    assertThatThrownBy(() -> client.print("SELECT 1", ResultFormat.CSV, closed))
        .hasMessage("Not all of the result could be written.");
  }

  @Test
  void joinsCharactersThatChunksSplitAndGivesTheWarnings() throws InvalidQueryException {
    server.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add("x-siglake-warnings", "3");
          exchange.getResponseHeaders().add("x-siglake-warning", "Late.");
          try (OutputStream body = begin(exchange, "text/csv")) {
            for (byte each : "订单\n".getBytes(UTF_8)) {
              body.write(each);
              body.flush();
            }
          }
        });

    assertThat(print())
        .containsExactly("Late.", "There are 2 more warnings, which --format table shows.");
    assertThat(out).hasToString("订单\n");
  }

  @Test
  void doesNotTakeAnyPageThatSaysOkForAResult() {
    server.createContext(
        "/",
        exchange -> {
          try (OutputStream body = begin(exchange, "text/html")) {
            body.write("Sign in".getBytes(UTF_8));
          }
        });

    assertThatThrownBy(this::print).hasMessageContaining("Sign in");
    assertThat(out).hasToString("");
  }

  private List<String> print() throws InvalidQueryException {
    return client.print("SELECT 1", ResultFormat.CSV, new PrintWriter(out));
  }

  private static OutputStream begin(HttpExchange exchange, String type) throws IOException {
    exchange.getRequestBody().readAllBytes();
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(200, 0);
    return exchange.getResponseBody();
  }
}
