package org.siglake.sql.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.siglake.sql.SqlSettings;
import org.siglake.testing.TestSettings;

class TrinoClientTest {

  @Test
  void repeatsWhatAGatewayRefusesAndSendsItsPasswordEachTime() throws IOException {
    Iterator<Integer> statuses = List.of(502, 200, 503, 504, 200).iterator();
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer gateway =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.createContext(
        "/",
        exchange -> {
          requests.add(
              exchange.getRequestMethod()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          String page =
              exchange.getRequestMethod().equals("POST")
                  ? "{\"stats\": {}, \"nextUri\": \"http://trino/v1/statement/1\"}"
                  : "{\"stats\": {\"processedRows\": 7}}";
          exchange.sendResponseHeaders(statuses.next(), page.length());
          exchange.getResponseBody().write(page.getBytes(UTF_8));
          exchange.close();
        });
    gateway.start();
    try {
      TrinoClient client =
          new TrinoClient(
              "http://127.0.0.1:" + gateway.getAddress().getPort(), "siglake", "me", "secret");

      assertThat(client.run("SELECT 1", 10, () -> {}, row -> {}).rowsRead()).isEqualTo(7);
      assertThat(requests)
          .isEqualTo(
              Stream.of("POST", "POST", "GET", "GET", "GET")
                  .map(method -> method + " Basic bWU6c2VjcmV0")
                  .toList());
    } finally {
      gateway.stop(0);
    }
  }

  @Test
  void passwordNeedsHttps() {
    assertThatThrownBy(
            () ->
                TestSettings.of(
                    SqlSettings.class, "trino-url=http://trino:8080", "trino-password=a"))
        .hasStackTraceContaining("in the clear");
  }
}
