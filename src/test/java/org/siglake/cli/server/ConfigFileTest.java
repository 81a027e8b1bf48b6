package org.siglake.cli.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.cli.server.FlagsTest.parse;
import static org.siglake.cli.server.FlagsTest.refusal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.freshness.FreshnessSettings;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.RedactRule;
import org.siglake.platform.Roles;
import org.siglake.platform.ServerSettings;
import org.siglake.security.IdentitySettings;
import org.siglake.storage.StorageSettings;
import org.siglake.templates.TemplateSettings;
import org.siglake.wal.WalSettings;
import org.springframework.util.unit.DataSize;

class ConfigFileTest {
  @TempDir Path directory;

  /** In the tables below, a semicolon ends a line. */
  private String save(String text) throws IOException {
    return Files.writeString(directory.resolve("siglake.yml"), text.replace(';', '\n')).toString();
  }

  private ServerCommand serve(String text) throws IOException {
    return parse(Map.of(), "serve", "--config", save(text));
  }

  @Test
  void flagBeatsVariableBeatsFileBeatsDefault() throws IOException {
    Map<String, String> environment =
        Map.of(
            "SIGLAKE_CONFIG", save("ingest-port: 3;grpc-port: 3;otlp-port: 3"),
            "SIGLAKE_INGEST_PORT", "2",
            "SIGLAKE_GRPC_PORT", "2",
            "SIGLAKE_OTLP_PORT", "");

    assertThat(parse(environment, "serve", "--ingest-port=1").settings(ServerSettings.class))
        .extracting("ingestPort", "grpcPort", "otlpPort", "queryPort")
        .containsExactly(1, 2, 3, 8089);
  }

  @Test
  void listOfAFlagReplacesThatOfTheFile() throws IOException {
    String file = save("auth-tokens: [old, older]");

    assertThat(
            parse(Map.of(), "serve", "--config", file, "--auth-tokens=new")
                .settings(IdentitySettings.class)
                .tokens())
        .containsExactly("new");
  }

  @Test
  void oneFileServesEveryCommandAndItsOwnFlags() throws IOException {
    String file = save("with-compactor: yes;table: app;query-wal-buffer: off");
    Map<String, String> elsewhere = Map.of("SIGLAKE_CONFIG", "missing.yml");

    assertThat(parse(elsewhere, "ingest-server", "--config", file).roles())
        .contains(Roles.COMPACTOR);
    assertThat(
            parse(elsewhere, "subscribe", "--config", file)
                .spec
                .findOption("--table")
                .<Object>getValue())
        .hasToString("app");
    assertThat(
            parse(elsewhere, "query-server", "--config", file)
                .settings(FreshnessSettings.class)
                .readsWal())
        .isFalse();
  }

  @Test
  void readsAFileAsAnEditorOnWindowsSavesIt() throws IOException {
    String text =
        """
        ---
        # Größen
        memory-limit: 1.5Gi  # of the pod
        enforce-strict: On
        wal:
        catalog-password: |
          hunter2
        redact:
          - drop:password
          - 'mask:\\d{3,4}: x'
          - |
            mask:a,b
        ignore-pipelines: a, b
        """
            .replace("\n", "\r\n");
    Path utf16 = Files.writeString(directory.resolve("wide.yml"), text, UTF_16);

    for (String file : List.of(save("\ufeff" + text), utf16.toString())) {
      ServerCommand serve = parse(Map.of(), "serve", "--config", file);

      assertThat(serve.settings(ServerSettings.class).memory().limit())
          .isEqualTo(DataSize.ofMegabytes(1536));
      assertThat(serve.settings(TemplateSettings.class).enforceStrict()).isTrue();
      assertThat(serve.settings(WalSettings.class).wal()).isNull();
      assertThat(serve.settings(StorageSettings.class).catalogPassword()).isEqualTo("hunter2");
      assertThat(serve.settings(IngestSettings.class).redactions())
          .isEqualTo(
              Stream.of("drop:password", "mask:\\d{3,4}: x", "mask:a,b")
                  .map(RedactRule::parse)
                  .toList());
      assertThat(serve.settings(IngestSettings.class).ignoredPipelines()).containsExactly("a", "b");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing yet;", "---;", "{}", "redact: []"})
  void emptyFileChangesNothing(String text) throws IOException {
    assertThat(serve(text).allSettings()).isEqualTo(parse(Map.of(), "serve").allSettings());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0123", "1e5", "0x1F", "1_000", "1.10", "yes", "2026-01-01", "${HOME}", "a#b$$"})
  void tokenIsTakenLetterForLetter(String token) throws IOException {
    for (String key : List.of("auth-tokens: ", "auth-tokens:;- ")) {
      assertThat(serve(key + token).settings(IdentitySettings.class).tokens())
          .containsExactly(token);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "auth-tokens:", "auth-tokens: ''", "auth-tokens: []", "auth-tokens: null", "auth-tokens: ~",
            "auth-tokens: #s3cret",
        "auth-tokens:;- ", "auth-tokens-file:", "oidc-issuer:", "oidc-tenant-claim:", "tls-cert:",
            "tls-cert:;tls-key:"
      })
  void emptyKeyNeverLeavesAServerUnguarded(String text) throws IOException {
    assertThat(refusal(Map.of(), "serve", "--config", save(text)))
        .containsAnyOf("--auth-", "--oidc-", "--tls-");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          host: 127.0.0.1;auth-token: s3cret    | line 2: 'auth-token' is no setting. The nearest is 'auth-tokens'.
          S3_ENDPOINT: s3cret                   | 'S3_ENDPOINT' is no setting. The nearest is 's3-endpoint'.
          --data-dir: s3cret                    | The nearest is 'data-dir'.
          config: s3cret                        | 'config' is no setting
          s3cret:                               | line 1: this is no setting
          auth-tokens:s3cret                    | with a space after the colon
          auth-tokens: a;auth-tokens: s3cret    | line 2: 'auth-tokens' is given twice
          auth-tokens: "s3cret                  | this is not YAML
          auth-tokens: *s3cret                  | this is not YAML
          host: a;---;auth-tokens: s3cret       | line 2: this is not YAML
          catalog-password: !s3cret             | 'catalog-password' is not plain text
          catalog-password: &s3cret             | 'catalog-password' is not plain text
          catalog-password: [s3cret]            | takes one value, not a list
          redact:;  -                           | line 2: the list of 'redact' has an empty item
          host:\ta                              | Write spaces in place of tabs
          redact:;- mask: s3cret                | line 2: the value of 'redact' is not plain text
          catalog-uri: mysql://me:s3cret@db     | siglake.yml, line 1.
          ;max-rows: 1e5                        | '1e5' is not a whole number from 1 to 2147483647 The value is from
          """)
  void faultIsNamedWithItsLineAndNoSecret(String text, String message) throws IOException {
    for (String command : List.of("serve", "ingest-server")) {
      assertThat(refusal(Map.of(), command, "--config", save(text)))
          .contains(message)
          .doesNotContain("s3cret");
    }
  }

  @Test
  void fileThatCannotBeReadWholeAndTwiceIsRefused() throws IOException {
    Path latin = Files.writeString(directory.resolve("latin.yml"), "auth-tokens: grüß", ISO_8859_1);

    assertThat(refusal(Map.of(), "serve", "--config", latin.toString())).contains("UTF-8");
    for (String file : List.of("", "missing.yml", directory.toString(), "/dev/null")) {
      assertThat(refusal(Map.of("SIGLAKE_CONFIG", file), "serve"))
          .contains("'" + file + "' is not a file");
    }
  }

  @Test
  void demoRefusesRealStorageFromAFileToo() throws IOException {
    assertThat(refusal(Map.of(), "demo", "--config", save("wal: " + directory)))
        .contains("does not take --wal");
  }
}
