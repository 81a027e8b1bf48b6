package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.audit.AuditSettings;
import org.siglake.cli.Main;
import org.siglake.compaction.CompactionSettings;
import org.siglake.freshness.FreshnessSettings;
import org.siglake.ingest.IngestSettings;
import org.siglake.platform.Roles;
import org.siglake.platform.ServerSettings;
import org.siglake.query.QuerySettings;
import org.siglake.retention.RetentionSettings;
import org.siglake.security.IdentitySettings;
import org.siglake.settings.Settings;
import org.siglake.sql.SqlSettings;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.table.TableSettings;
import org.siglake.templates.TemplateSettings;
import org.siglake.wal.WalSettings;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine;

class FlagsTest {
  static ServerCommand parse(Map<String, String> environment, String... arguments) {
    return (ServerCommand)
        Main.commandLine(environment).parseArgs(arguments).subcommand().commandSpec().userObject();
  }

  @Test
  void defaultsAreTheDocumentedOnes() throws IOException {
    ServerCommand serve = parse(Map.of(), "serve");
    Path data = Path.of("data").toAbsolutePath();

    StorageSettings storage = serve.settings(StorageSettings.class);
    assertThat(storage.dataDirectory()).isEqualTo(data);
    assertThat(storage.warehouse())
        .isEqualTo(new WarehouseAddress.Directory(data.resolve("warehouse")));
    assertThat(storage.catalog()).isEqualTo(new CatalogAddress.Sqlite(data.resolve("catalog.db")));
    assertThat(serve.settings(WalSettings.class))
        .returns(data.resolve("wal"), WalSettings::directory)
        .isEqualTo(
            new WalSettings(
                data,
                null,
                4096,
                DataSize.ofMegabytes(8),
                Duration.ofSeconds(5),
                Duration.ofHours(1),
                null,
                false));
    assertThat(serve.settings(RetentionSettings.class))
        .returns(Duration.ofSeconds(3900), RetentionSettings::grace)
        .returns(
            "rows stay for ever unless their table has a policy; no limit on size",
            RetentionSettings::describe);
    assertThat(serve.settings(CompactionSettings.class))
        .isEqualTo(
            new CompactionSettings(
                DataSize.ofMegabytes(32),
                Duration.ofSeconds(10),
                DataSize.ofMegabytes(64),
                Duration.ofSeconds(60),
                false,
                0,
                16,
                4));
    assertThat(serve.settings(TableSettings.class))
        .isEqualTo(new TableSettings(true, true, List.of(), false));
    assertThat(serve.settings(TemplateSettings.class))
        .isEqualTo(new TemplateSettings(false, false, 1000));
    ServerSettings server = serve.settings(ServerSettings.class);
    assertThat(server.clientTimeout()).hasSeconds(10);
    assertThat(server.grpcPort()).isEqualTo(4317);
    assertThat(server.host()).isEqualTo(InetAddress.getByName("127.0.0.1"));
  }

  @Test
  void defaultLimitsAreTheDocumentedOnes() {
    ServerCommand serve = parse(Map.of(), "serve");

    assertThat(serve.settings(IngestSettings.class))
        .returns(DataSize.ofMegabytes(1792), IngestSettings::laneBacklog)
        .isEqualTo(
            new IngestSettings(
                DataSize.ofMegabytes(100),
                DataSize.ofMegabytes(16),
                100,
                Duration.ofSeconds(30),
                "8.19.0",
                List.of(),
                List.of(),
                DataSize.ofGigabytes(16),
                null,
                DataSize.ofGigabytes(2),
                10_000,
                64,
                DataSize.ofMegabytes(16)));
    assertThat(serve.settings(SqlSettings.class))
        .isEqualTo(
            new SqlSettings(
                DataSize.ofGigabytes(10),
                DataSize.ofMegabytes(1),
                200,
                null,
                "siglake",
                "siglake",
                null));
    assertThat(serve.settings(QuerySettings.class))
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
    assertThat(serve.settings(AuditSettings.class))
        .isEqualTo(new AuditSettings(Duration.ofSeconds(5)));
    assertThat(serve.settings(FreshnessSettings.class))
        .isEqualTo(new FreshnessSettings(true, DataSize.ofGigabytes(2), 4096));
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
    assertThat(
            new PortChoice(command.settings(ServerSettings.class), command.roles())
                .settings()
                .ports())
        .hasToString(ports);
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

    assertThat(command.settings(ServerSettings.class).grpcPort()).isEqualTo(2);
    assertThat(command.settings(ServerSettings.class).memory().limit())
        .isEqualTo(DataSize.ofMegabytes(1536));
    assertThat(command.roles()).contains(Roles.COMPACTOR);
    assertThat(command.settings(WalSettings.class).directory()).isEqualTo(Path.of("/d/wal"));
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
    assertThat(parse(zeros, "query-server").settings(FreshnessSettings.class))
        .isEqualTo(new FreshnessSettings(true, DataSize.ofBytes(0), 0));
  }

  @Test
  void tokensInAVariableAreTakenLetterForLetter() {
    ServerCommand serve =
        parse(Map.of("SIGLAKE_AUTH_TOKENS", "${UNSET},pa$$word,$${HOME}$"), "serve");
    assertThat(serve.settings(IdentitySettings.class).tokens())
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
  void badVariableOfACommandsOwnFlagIsNamed() {
    assertThat(refusal(Map.of("SIGLAKE_ONCE", "twice"), "compactor"))
        .contains("'twice'", "SIGLAKE_ONCE");
  }

  @Test
  void flagStandsInForAVariableThatKubernetesHasSet() {
    ServerCommand serve =
        parse(Map.of("SIGLAKE_QUERY_PORT", "tcp://query:8089"), "serve", "--query-port=1");

    assertThat(serve.settings(ServerSettings.class).queryPort()).isEqualTo(1);
  }

  @Test
  void onlyAQueryServerCanBeKeptFromTheWal() {
    Map<String, String> environment =
        Map.of(
            "SIGLAKE_QUERY_WAL_BUFFER",
            "0",
            "SIGLAKE_QUERY_WAL_BUFFER_DIR",
            "/q",
            "SIGLAKE_WAL",
            "/w");
    ServerCommand query = parse(environment, "query-server");
    ServerCommand serve = parse(environment, "serve");

    assertThat(query.settings(FreshnessSettings.class).readsWal()).isFalse();
    assertThat(query.settings(WalSettings.class).directory()).hasToString("/q");
    assertThat(serve.settings(FreshnessSettings.class).readsWal()).isTrue();
    assertThat(serve.settings(WalSettings.class).directory()).hasToString("/w");
  }

  @ParameterizedTest
  @CsvSource({
    "ingest-server, --wal-max-events, --max-rows",
    "compactor, --merge-quiet-secs, --max-body-bytes",
    "query-server, --max-rows, --wal-max-events",
    "check, --catalog-uri, --query-port",
    "retention-sweep, --default-retention, --max-streams"
  })
  void helpShowsACommandsOwnFlagsThoughItTakesTheOthers(String name, String own, String other) {
    String help = Main.commandLine(Map.of()).getSubcommands().get(name).getUsageMessage();

    assertThat(help).contains(own + "=", "--config=").doesNotContain(other + "=");
    assertThat(parse(Map.of(), name, other + "=7").allSettings()).isNotEmpty();
  }

  @Test
  void helpOfServeShowsEverySetting() {
    assertThat(Main.commandLine(Map.of()).getSubcommands().get("serve").getUsageMessage())
        .contains(Settings.declared().keySet());
  }

  @Test
  void everyFlagIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/reference/configuration.md"));
    for (CommandLine command : Main.commandLine(Map.of()).getSubcommands().values()) {
      if (command.getCommand() instanceof ServerCommand) {
        command
            .getCommandSpec()
            .options()
            .forEach(option -> assertThat(manual).contains("`" + option.longestName() + "`"));
      }
    }
  }

  static String refusal(Map<String, String> environment, String... arguments) {
    StringWriter errors = new StringWriter();
    int status =
        Main.commandLine(environment).setErr(new PrintWriter(errors, true)).execute(arguments);
    assertThat(status).isEqualTo(2);
    assertThat(errors.toString()).hasLineCount(1);
    return errors.toString();
  }
}
