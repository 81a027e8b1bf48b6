package org.siglake.security;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

@ServerTest(flags = "--allowed-hosts=Logs.corp.example, *.lab.example")
class BrowserGuardTest {
  @Autowired private TestServer server;

  /** Over a plain socket, since the JDK's client does not let its user set {@code Host}. */
  private static int status(String url, String path, String host, String origin)
      throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort())) {
      String headers =
          "Host: " + host + "\r\n" + (origin == null ? "" : "Origin: " + origin + "\r\n");
      socket
          .getOutputStream()
          .write(
              ("GET " + path + " HTTP/1.1\r\n" + headers + "Connection: close\r\n\r\n")
                  .getBytes(US_ASCII));
      return Integer.parseInt(
          new String(socket.getInputStream().readAllBytes(), US_ASCII).split(" ")[1]);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:8089, , 200",
    "127.0.0.1:8089, , 200",
    "[::1]:8089, , 200",
    "localhost:8089, http://localhost:8089, 200",
    "localhost:8089, http://localhost:3000, 403",
    "localhost:8089, https://page.example, 403",
    "localhost:8089, null, 403",
    "page.example:8089, http://page.example:8089, 403"
  })
  void openServerAnswersNoOtherSitesPage(String host, String origin, int status)
      throws IOException {
    assertThat(status(server.queryUrl(), "/api/v1/indexes", host, origin)).isEqualTo(status);
    assertThat(status(server.ingestUrl(), "/", host, origin)).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "siglake:8089, 200",
    "LOCALHOST.:8089, 200",
    "10.1.2.3, 200",
    "[::ffff:10.1.2.3]:8089, 200",
    "siglake-query.logs.svc:8089, 200",
    "siglake-query.logs.svc.cluster.local., 200",
    "logs.corp.example:443, 200",
    "a.b.lab.example, 200",
    "page.example:8089, 403",
    "example., 403",
    "localhost.page.example, 403",
    "127.0.0.1.page.example, 403",
    "a.svc.cluster.local.page.example, 403",
    "a.logs.corp.example, 403",
    "biolab.example, 403"
  })
  void onlyAShipperMayCallAnOpenServerByAnyName(String host, int status) throws IOException {
    assertThat(status(server.queryUrl(), "/api/v1/indexes", host, null)).isEqualTo(status);
    assertThat(status(server.ingestUrl(), "/", host, "http://" + host)).isEqualTo(status);
    assertThat(status(server.ingestUrl(), "/", host, null)).isEqualTo(200);
    assertThat(status(server.queryUrl(), "/readyz", host, null)).isEqualTo(200);
  }

  @Test
  void serverOnEveryAddressChecksTheHostToo(@TempDir Path directory) throws IOException {
    try (TestServer image = TestServer.start(directory, "--host=0.0.0.0")) {
      assertThat(status(image.queryUrl(), "/api/v1/indexes", "page.example", null)).isEqualTo(403);
      assertThat(status(image.ingestUrl(), "/api/v1/stream", "page.example", null)).isEqualTo(403);
      assertThat(status(image.queryUrl(), "/api/v1/indexes", "siglake", null)).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://logs.example", "logs.example:8089", "*example.com", ""})
  void allowedHostThatCouldNeverMatchIsRefused(String name) {
    assertThatThrownBy(() -> AllowedHosts.pattern(name)).hasMessageContaining("'" + name + "'");
  }

  @Test
  void preflightAllowsNoOrigin() {
    HttpResponse<String> answer =
        TestServer.send(
            "OPTIONS",
            server.queryUrl() + "/api/v1/sql",
            new byte[0],
            "Origin",
            "https://page.example",
            "Access-Control-Request-Method",
            "POST");
    assertThat(answer.statusCode()).isLessThan(500);
    assertThat(answer.headers().firstValue("Access-Control-Allow-Origin")).isEmpty();
  }
}
