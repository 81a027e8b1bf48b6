package org.siglake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.audit.AuditSettings;
import org.siglake.compaction.DrainSettings;
import org.siglake.freshness.BufferLimits;
import org.siglake.ingest.FlowSettings;
import org.siglake.ingest.IngestSettings;
import org.siglake.mapping.FieldLimit;
import org.siglake.platform.Roles;
import org.siglake.query.QuerySettings;
import org.siglake.sql.SqlSettings;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.wal.WalPolicy;
import org.siglake.wal.WalSettings;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine;

class FlagsTest {
  private static ServerCommand parse(Map<String, String> environment, String... arguments) {
    return (ServerCommand)
        Main.commandLine(environment).parseArgs(arguments).subcommand().commandSpec().userObject();
  }

  @Test
  void defaultsAreTheDocumentedOnes() throws IOException {
    ServerCommand serve = parse(Map.of(), "serve");
    Path data = Path.of("data").toAbsolutePath();

    assertThat(serve.storage.settings())
        .isEqualTo(
            new StorageSettings(
                data,
                new WarehouseAddress.Directory(data.resolve("warehouse")),
                new CatalogAddress.Sqlite(data.resolve("catalog.db"))));
    assertThat(serve.tuning.wal(serve.walDirectory()))
        .isEqualTo(
            new WalSettings(
                data.resolve("wal"), 4096, DataSize.ofMegabytes(8), Duration.ofSeconds(5)));
    assertThat(serve.tuning.walPolicy()).isEqualTo(new WalPolicy(Duration.ofHours(1), null, false));
    assertThat(serve.retention.settings(serve.spec.commandLine(), serve.queries).describe())
        .isEqualTo("rows stay for ever unless their table has a policy; no limit on size");
    assertThat(serve.tuning.drain())
        .isEqualTo(new DrainSettings(DataSize.ofMegabytes(32), Duration.ofSeconds(10)));
    assertThat(serve.limits.ingest())
        .isEqualTo(
            new IngestSettings(
                DataSize.ofMegabytes(100),
                DataSize.ofMegabytes(16),
                100,
                Duration.ofSeconds(30),
                "8.19.0"));
    assertThat(serve.limits.sql(data, serve.trino.address()))
        .isEqualTo(
            new SqlSettings(data, DataSize.ofGigabytes(10), DataSize.ofMegabytes(1), 200, null));
    assertThat(serve.queries.settings())
        .isEqualTo(
            new QuerySettings(
                100_000,
                DataSize.ofGigabytes(1),
                Duration.ofSeconds(60),
                8,
                128,
                Duration.ofHours(1),
                2,
                100,
                Duration.ofDays(1)));
    assertThat(serve.queries.audit()).isEqualTo(new AuditSettings(Duration.ofSeconds(5)));
    assertThat(serve.flow.ingest())
        .isEqualTo(
            new FlowSettings(
                DataSize.ofGigabytes(16),
                DataSize.ofMegabytes(1792),
                10_000,
                64,
                DataSize.ofMegabytes(16)));
    assertThat(serve.flow.buffer()).isEqualTo(new BufferLimits(DataSize.ofGigabytes(2), 4096));
    assertThat(serve.flow.fields()).isEqualTo(new FieldLimit(1000));
    assertThat(serve.flow.clientTimeout()).hasSeconds(10);
    assertThat(serve.network.grpcPort()).isEqualTo(4317);
    assertThat(serve.network.settings(serve.roles()).host())
        .isEqualTo(InetAddress.getByName("127.0.0.1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serve         | {INGEST=8088, QUERY=8089, METRICS=9100}
          ingest-server | {INGEST=8088, METRICS=9100}
          compactor     | {METRICS=9101}
          query-server  | {QUERY=8089, METRICS=9105}
          """)
  void eachCommandOpensThePortsOfItsRoles(String name, String ports) {
    ServerCommand command = parse(Map.of(), name);
    assertThat(command.network.settings(command.roles()).ports()).hasToString(ports);
  }

  @Test
  void variableStandsInForAFlagAndTheFlagWins() {
    Map<String, String> environment =
        Map.of(
            "SIGLAKE_GRPC_PORT",
            "1",
            "SIGLAKE_MEMORY_LIMIT",
            "1.5Gi",
            "SIGLAKE_WITH_COMPACTOR",
            "true",
            "SIGLAKE_WAL",
            "");
    ServerCommand command =
        parse(environment, "ingest-server", "--grpc-port", "2", "--data-dir", "/d");

    assertThat(command.network.grpcPort()).isEqualTo(2);
    assertThat(command.memory().limit()).isEqualTo(DataSize.ofMegabytes(1536));
    assertThat(command.roles()).contains(Roles.COMPACTOR);
    assertThat(command.walDirectory()).isEqualTo(Path.of("/d/wal"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serve --prot 1                             | --prot
          serve --ingest-port 70000                  | --ingest-port': '70000' is not a whole number from 0 to 65535
          serve --wal-max-events 0                   | --wal-max-events
          serve --wal-max-age-secs 5s                | --wal-max-age-secs
          serve --memory-limit lots                  | --memory-limit': 'lots' is not a size
          serve --memory-limit 100MiB                | at least 768 MiB
          serve --warehouse gs://bucket              | --warehouse': it must be a directory, or s3://
          serve --s3-endpoint minio:9000             | --s3-endpoint': it must be a URL
          serve --data-dir pom.xml                   | --data-dir': 'pom.xml' is not a directory
          compactor --catalog-uri mysql://db/logs    | --catalog-uri
          serve --elasticsearch-version 8            | --elasticsearch-version': '8' is not a version
          serve --oidc-tenant-claim org              | both --oidc-issuer and --oidc-audience
          serve --oidc-issuer a --oidc-audience b    | --oidc-issuer must be a URL
          serve --auth-tokens ,                      | --auth-tokens has no token
          serve --require-scopes                     | --require-scopes needs
          serve --auth-tokens a --oidc-tenant-claim b | each token needs a tenant
          serve --host                               | --host
          srve                                       | srve
          """)
  void badCallExitsWithTwoAndOneLineThatNamesTheFault(String call, String message) {
    assertThat(refusal(Map.of(), call.split(" "))).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serve --auth-token s3cret             | '--auth-token'
          serve --auth-token=s3cret             | '--auth-token'
          serve --auth-tokens a s3cret          | Argument 4
          serve --auth-tokens-file s3cret       | --auth-tokens-file
          serve --host --auth-tokens=s3cret     | --host
          serve --grpc-port --auth-token=s3cret | --grpc-port
          srve --auth-tokens s3cret             | 'srve'
          sql --tokn s3cret SELECT              | '--tokn'
          sql -ts3cret                          | '-t'
          """)
  void mistypedCallNeverEchoesAToken(String call, String message) {
    assertThat(refusal(Map.of(), call.split(" "))).contains(message).doesNotContain("s3cret");
  }

  @Test
  void bufferLimitsComeFromTheirVariablesAndMayBeZero() {
    Map<String, String> zeros =
        Map.of("SIGLAKE_BUFFER_DELTA_MAX_BYTES", "0", "SIGLAKE_BUFFER_DELTA_MAX_SEGMENTS", "0");
    assertThat(parse(zeros, "query-server").flow.buffer())
        .isEqualTo(new BufferLimits(DataSize.ofBytes(0), 0));
  }

  @Test
  void tokensInAVariableAreTakenLetterForLetter() {
    ServerCommand serve =
        parse(Map.of("SIGLAKE_AUTH_TOKENS", "${UNSET},pa$$word,$${HOME}$"), "serve");
    assertThat(serve.identity.settings(serve.spec.commandLine()).tokens())
        .containsExactly("${UNSET}", "pa$$word", "$${HOME}$");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AUTH_TOKENS",
        "AUTH_TOKENS_FILE",
        "OIDC_ISSUER",
        "OIDC_TENANT_CLAIM",
        "TLS_CERT",
        "TLS_KEY"
      })
  void emptyVariableNeverLeavesAServerUnguarded(String name) {
    assertThat(refusal(Map.of("SIGLAKE_" + name, ""), "serve"))
        .containsAnyOf("--auth-", "--oidc-", "--tls-");
  }

  @Test
  void badVariableIsNamed() {
    assertThat(refusal(Map.of("SIGLAKE_QUERY_PORT", "tcp://query:8089"), "serve"))
        .contains("SIGLAKE_QUERY_PORT", "tcp://query:8089");
  }

  @Test
  void everyFlagIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/configuration.md"));
    for (CommandLine command : Main.commandLine(Map.of()).getSubcommands().values()) {
      if (command.getCommand() instanceof ServerCommand) {
        command
            .getCommandSpec()
            .options()
            .forEach(option -> assertThat(manual).contains("`" + option.longestName() + "`"));
      }
    }
  }

  private static String refusal(Map<String, String> environment, String... arguments) {
    StringWriter errors = new StringWriter();
    int status =
        Main.commandLine(environment).setErr(new PrintWriter(errors, true)).execute(arguments);
    assertThat(status).isEqualTo(2);
    assertThat(errors.toString()).hasLineCount(1);
    return errors.toString();
  }
}
