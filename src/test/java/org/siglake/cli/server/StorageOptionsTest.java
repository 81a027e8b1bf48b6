package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.cli.Main;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.springframework.util.unit.DataSize;

class StorageOptionsTest {
  private static StorageSettings parse(Map<String, String> environment, String... flags) {
    String[] call = Stream.concat(Stream.of("serve"), Stream.of(flags)).toArray(String[]::new);
    Object command =
        Main.commandLine(environment).parseArgs(call).subcommand().commandSpec().userObject();
    return ((ServerCommand) command).settings(StorageSettings.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://db/logs                                | db/logs          | {}
          postgresql://me:a+b%2F@c:d@db:5433/logs           | db:5433/logs     | {password=a+b/@c:d, user=me}
          postgresql+psycopg2://me@[::1]                    | [::1]/           | {user=me}
          postgres://a:1,b:2/my%20logs?sslmode=require      | a:1,b:2/my+logs  | {sslmode=require}
          postgres://db/logs?connect_timeout=5&user=me@org  | db/logs          | {connectTimeout=5, user=me@org}
          jdbc:postgresql://db/logs?user=me&password=a+b%26 | db/logs          | {password=a b&, user=me}
          """)
  void readsTheUsualFormsOfAPostgresUri(String uri, String place, String properties) {
    CatalogAddress.Postgres postgres =
        (CatalogAddress.Postgres) parse(Map.of(), "--catalog-uri", uri).catalog();

    assertThat(postgres.url()).isEqualTo("jdbc:postgresql://" + place);
    assertThat(new TreeMap<>(postgres.properties())).hasToString(properties);
    assertThat(postgres).hasToString("postgresql://" + place);
  }

  @Test
  void passwordOfItsOwnIsTakenLetterForLetter() {
    StorageSettings settings =
        parse(Map.of("SIGLAKE_CATALOG_PASSWORD", "a/%$b"), "--catalog-uri=postgres://me:old@db/x");
    assertThat(((CatalogAddress.Postgres) settings.catalog()).properties())
        .containsEntry("password", "a/%$b");
  }

  @ParameterizedTest
  @CsvSource({
    "CATALOG_URI, postgres://me:hunter2/x@db/logs",
    "CATALOG_URI, postgres://me:12?hunter2@db/logs",
    "CATALOG_URI, postgres://me:%hunter2@db/logs",
    "CATALOG_URI, postgres://db/logs?pasword=hunter2",
    "CATALOG_URI, mysql://me:hunter2@db/logs",
    "WAREHOUSE, s3://key:hunter2@bucket",
    "S3_ENDPOINT, http://key:hunter2@store"
  })
  void refusalRepeatsNoSecret(String variable, String value) {
    assertThat(output(Map.of("SIGLAKE_" + variable, value), 2, "serve"))
        .contains(variable)
        .doesNotContain("hunter2");
  }

  @Test
  void helpShowsNoSecret() {
    Map<String, String> environment =
        Map.of(
            "SIGLAKE_CATALOG_URI", "postgres://me:hunter2@db/logs",
            "SIGLAKE_CATALOG_PASSWORD", "hunter2");
    assertThat(output(environment, 0, "serve", "--help"))
        .contains("--catalog-uri")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "--s3-region=eu-west-1, false",
    "--s3-path-style, true",
    "--s3-endpoint=http://127.0.0.1:9, true",
    "--s3-endpoint=http://127.0.0.1:9 --s3-path-style=false, false"
  })
  void pathStyleComesWithAnEndpointUnlessItIsSet(String flags, boolean pathStyle) {
    WarehouseAddress.S3 bucket =
        (WarehouseAddress.S3)
            parse(Map.of("SIGLAKE_WAREHOUSE", "s3://logs/a/b/"), flags.split(" ")).warehouse();

    assertThat(bucket.pathStyle()).isEqualTo(pathStyle);
    assertThat(bucket.uri()).hasToString("s3://logs/a/b");
    assertThat(bucket.cacheSize()).isEqualTo(DataSize.ofGigabytes(10));
  }

  private static String output(Map<String, String> environment, int status, String... call) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);
    assertThat(Main.commandLine(environment).setOut(out).setErr(out).execute(call))
        .isEqualTo(status);
    return text.toString();
  }
}
