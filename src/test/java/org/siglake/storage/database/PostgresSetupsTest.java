package org.siglake.storage.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import org.springframework.test.util.TestSocketUtils;

/** Postgres as it is run in production. */
@Tag("services")
class PostgresSetupsTest {
  @TempDir Path directory;

  @Test
  void opensBesideAnotherSchemasIcebergTablesWithLibpqsTarget() {
    Services services = new Services();
    Statements database = new Statements(services.database());
    database.update("CREATE SCHEMA other");
    database.update("CREATE TABLE other.iceberg_tables (iceberg_type TEXT)");
    database.update("CREATE TABLE other.iceberg_namespace_properties (a TEXT)");

    assertStoresAndAnswers(services.catalogUri() + "?target_session_attrs=read-write");
    assertThatThrownBy(
            () ->
                new CatalogUris().convert(services.catalogUri() + "?target_session_attrs=standby"))
        .hasMessageContaining("must be read-write");
  }

  @Test
  void worksThroughPgBouncerInTransactionMode() throws Exception {
    URI direct = URI.create(new Services().catalogUri());
    String[] user = direct.getUserInfo().split(":", 2);
    int port = TestSocketUtils.findAvailableTcpPort();
    Path config =
        Files.writeString(
            directory.resolve("pgbouncer.ini"),
            """
        [databases]
        logs = host=%s port=%d dbname=%s user=%s password=%s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 3
        server_round_robin = 1
        ignore_startup_parameters = extra_float_digits
        %s
        """
                .formatted(
                    direct.getHost(),
                    direct.getPort(),
                    direct.getPath().substring(1),
                    user[0],
                    user[1],
                    port,
                    System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
    Path log = directory.resolve("pgbouncer.log");
    Process pooler =
        new ProcessBuilder("pgbouncer", config.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      await().until(() -> Files.readString(log).contains("process up"));
      assertStoresAndAnswers("postgres://any@127.0.0.1:" + port + "/logs");
    } finally {
      pooler.destroyForcibly().waitFor();
    }
  }

  private void assertStoresAndAnswers(String catalog) {
    try (TestServer server =
        TestServer.start(directory.resolve("data"), "--catalog-uri=" + catalog)) {
      server.bulkCommitted("events", List.of("{\"message\": \"one\"}"));

      assertThat(
              IntStream.range(0, 200)
                  .parallel()
                  .mapToLong(n -> server.number("SELECT count(*) FROM events")))
          .containsOnly(1L);
    }
  }
}
