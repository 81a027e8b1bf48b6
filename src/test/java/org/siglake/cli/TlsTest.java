package org.siglake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

class TlsTest {
  private static final String PASSWORD = "unimportant";

  @TempDir static Path directory;
  private static Path certificate;
  private static Path key;

  @BeforeAll
  static void issue() throws Exception {
    Path store = directory.resolve("store.p12");
    Process keytool =
        new ProcessBuilder(
                JarServer.JAVA_HOME.resolve("bin/keytool").toString(),
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    certificate = pem("CERTIFICATE", keys.getCertificate("server").getEncoded());
    key = pem("PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded());
  }

  private static Path pem(String kind, byte[] der) throws IOException {
    return Files.writeString(
        directory.resolve(kind + ".pem"),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(der)));
  }

  @Test
  void everyPortButThatOfTheMetricsSpeaksTlsAlone(@TempDir Path data) throws Exception {
    SslBundle trust =
        SslBundle.of(
            new PemSslStoreBundle(
                null, PemSslStoreDetails.forCertificate(Files.readString(certificate))));
    HttpClient client = HttpClient.newBuilder().sslContext(trust.createSslContext()).build();
    try (TestServer server =
        TestServer.start(data, "--tls-cert=" + certificate, "--tls-key=" + key)) {
      for (String url : List.of(server.ingestUrl(), server.queryUrl())) {
        assertThat(url).startsWith("https://");
        assertThat(
                client
                    .send(
                        HttpRequest.newBuilder(URI.create(url + "/readyz")).build(),
                        BodyHandlers.discarding())
                    .statusCode())
            .isEqualTo(200);
        assertThat(TestServer.get(url.replace("https", "http") + "/readyz").body())
            .contains("requires TLS");
      }

      ExportLogsServiceRequest.Builder export = ExportLogsServiceRequest.newBuilder();
      export.addResourceLogsBuilder().addScopeLogsBuilder().addLogRecordsBuilder();
      ManagedChannel channel =
          Grpc.newChannelBuilder(
                  URI.create(server.addresses().get("grpc")).getAuthority(),
                  TlsChannelCredentials.newBuilder().trustManager(certificate.toFile()).build())
              .build();
      LogsServiceGrpc.newBlockingStub(channel).export(export.build());
      channel.shutdownNow();
      assertThat(server.metric("siglake_ingest_rows_total")).isOne();
    }
  }

  @Test
  void keyOfAnotherCertificateStopsTheStart(@TempDir Path data) throws Exception {
    Path own =
        Files.writeString(
            data.resolve("other.pem"),
            Files.readString(key)
                .replaceFirst(
                    "(?s)-\n.*\n-",
                    "-\n"
                        + Base64.getEncoder()
                            .encodeToString(
                                KeyPairGenerator.getInstance("RSA")
                                    .generateKeyPair()
                                    .getPrivate()
                                    .getEncoded())
                        + "\n-"));
    assertThatThrownBy(
            () -> TestServer.start(data, "--tls-cert=" + certificate, "--tls-key=" + own))
        .hasMessageContaining("--tls-key is not the key");
  }

  @Test
  void filesThatAreMixedUpAreNamed(@TempDir Path data) {
    assertThatThrownBy(
            () -> TestServer.start(data, "--tls-cert=" + key, "--tls-key=" + certificate))
        .hasMessageContainingAll("--tls-cert", "PEM");
  }
}
