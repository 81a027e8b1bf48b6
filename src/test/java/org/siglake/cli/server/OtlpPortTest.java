package org.siglake.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.cli.Main;
import org.siglake.platform.ServerSettings;
import org.siglake.testing.TestServer;

/** The usual ports are opened on a loopback address of the test's own, which Linux has. */
@EnabledOnOs(OS.LINUX)
class OtlpPortTest {
  private static final String HOST = "127.43.18." + (1 + ProcessHandle.current().pid() % 250);

  @Test
  void sdkThatIsToldNoPortIsServedAndNeedsItsToken(@TempDir Path directory) {
    try (TestServer server =
        TestServer.start(
            List.of(
                "ingest-server", "--data-dir=" + directory, "--host=" + HOST, "--auth-tokens=t"))) {
      assertThat(server.addresses()).containsValue("http://" + HOST + ":4318");
      String url = server.addresses().get("otlp") + "/v1/logs";
      byte[] export =
          "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[{}]}]}]}".getBytes(UTF_8);
      String json = "application/json";
      expect(401, TestServer.send("POST", url, export, "Content-Type", json));
      expect(
          200,
          TestServer.send("POST", url, export, "Content-Type", json, "Authorization", "Bearer t"));
      assertThat(directory.resolve("wal")).isDirectoryRecursivelyContaining("glob:**/active/*");
    }
  }

  @Test
  void portThatIsTakenIsLeftAloneUnlessItWasAskedFor() throws IOException {
    try (ServerSocket collector = new ServerSocket(4318, 0, InetAddress.getByName(HOST))) {
      assertThat(otlpPort("serve")).isNull();
      assertThatThrownBy(() -> otlpPort("serve", "--otlp-port=" + collector.getLocalPort()))
          .hasMessageContaining("port 4318", "--otlp-port");
    }
  }

  @Test
  void portIsOfferedOnlyBesideTheUsualIngestPorts() {
    assertThat(otlpPort("serve")).isEqualTo(4318);
    assertThat(otlpPort("query-server")).isNull();
    assertThat(otlpPort("serve", "--ingest-port=0")).isNull();
    assertThat(otlpPort("serve", "--grpc-port=0")).isNull();
    assertThat(otlpPort("serve", "--query-port=4318")).isNull();
    assertThat(otlpPort("serve", "--otlp-port=8088")).isNull();
    assertThat(otlpPort("serve", "--ingest-port=0", "--otlp-port=4318")).isEqualTo(4318);
  }

  private static @Nullable Integer otlpPort(String... call) {
    String[] arguments =
        Stream.concat(Stream.of(call), Stream.of("--host=" + HOST)).toArray(String[]::new);
    ServerCommand command =
        (ServerCommand)
            Main.commandLine(Map.of()).parseArgs(arguments).subcommand().commandSpec().userObject();
    return new PortChoice(command.settings(ServerSettings.class), command.roles())
        .freePorts()
        .otlpPort();
  }
}
