package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.cli.Main;

class MistypedVariablesTest {
  /** A wrong flag ends the start before anything is opened. */
  private static String errorsOfAStart(String name, String value) {
    StringWriter errors = new StringWriter();
    Main.commandLine(Map.of(name, value))
        .setErr(new PrintWriter(errors, true))
        .execute("serve", "--oidc-audience=alone");
    return errors.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "SIGLAKE_AUTH_TOKEN, SIGLAKE_AUTH_TOKENS",
    "SIGLAKE_AUTH_TOKEN_FILE, SIGLAKE_AUTH_TOKENS_FILE",
    "SIGLAKE_DATADIR, SIGLAKE_DATA_DIR",
    "SIGLAKE_DATA-DIR, SIGLAKE_DATA_DIR",
    "siglake_data_dir, SIGLAKE_DATA_DIR",
    "SIGLAKE_TOKENS, SIGLAKE_AUTH_TOKENS",
    "SIGLAKE_REDACTION, SIGLAKE_REDACT",
    "SIGLAKE_HSOT, SIGLAKE_HOST",
    "SIGLAKE_PORT_INGEST, SIGLAKE_INGEST_PORT",
    "SIGLAKE_MEMORY, SIGLAKE_MEMORY_LIMIT",
    "SIGLAKE_RETENTION, SIGLAKE_DEFAULT_RETENTION",
    "SIGLAKE_RETENTION_DAYS, SIGLAKE_DEFAULT_RETENTION",
    "SIGLAKE_WAL_DIR, SIGLAKE_WAL",
    "SIGLAKE_WAL_MAX_AGE_MILLIS, SIGLAKE_WAL_MAX_AGE_SECS",
    "SIGLAKE_CATALOG_URL, SIGLAKE_CATALOG_URI"
  })
  void variableThatIsNearlyASettingIsNamedWithoutItsValue(String name, String setting) {
    assertThat(errorsOfAStart(name, "hunter2"))
        .contains(name + " is no setting", "Did you mean " + setting + "?")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "SIGLAKE_SERVICE_HOST, 10.0.0.1",
    "SIGLAKE_SERVICE_PORT_INGEST, 8088",
    "SIGLAKE_PORT, tcp://10.0.0.1:8088",
    "SIGLAKE_PORT_8088_TCP_ADDR, 10.0.0.1",
    "SIGLAKE_INGESTER_PORT, tcp://10.0.0.1:8088",
    "SIGLAKE_QUERY_SERVICE_PORT, 8089",
    "SIGLAKE_WITH_COMPACTOR, true",
    "SIGLAKE_TOKEN, secret",
    "SIGLAKE_VERSION, 1",
    "DATA_DIR, /data"
  })
  void variableOfKubernetesOfAnotherCommandOrOfNoLikenessGetsNoWarning(String name, String value) {
    assertThat(errorsOfAStart(name, value)).contains("--oidc-issuer").doesNotContain("warning");
  }
}
