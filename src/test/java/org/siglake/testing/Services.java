package org.siglake.testing;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.siglake.storage.database.Statements;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A new database in Postgres and a new bucket in S3. The servers are those that
 * SIGLAKE_TEST_POSTGRES and SIGLAKE_TEST_S3 name, as URLs with a user and a password, or else
 * containers.
 */
public final class Services {
  private static final String USER = "siglake";
  private static final String PASSWORD = "siglake-test-secret";
  private static final URI POSTGRES = server("SIGLAKE_TEST_POSTGRES", Services::postgresContainer);
  private static final URI S3 = server("SIGLAKE_TEST_S3", Services::minioContainer);

  static {
    String[] credentials = S3.getUserInfo().split(":", 2);
    System.setProperty("aws.accessKeyId", credentials[0]);
    System.setProperty("aws.secretAccessKey", credentials[1]);
    // The tests use nothing of the AWS account that their machine may have.
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("aws.configFile", "/dev/null");
    System.setProperty("aws.sharedCredentialsFile", "/dev/null");
  }

  private final String name;

  public Services() {
    this("siglake" + UUID.randomUUID().toString().replace("-", ""));
  }

  /**
   * For a program that is told the name of the database and the bucket before the test starts. They
   * may exist.
   */
  public Services(String name) {
    this.name = name;
    Statements server = new Statements(database(POSTGRES.getPath()));
    if (server
        .select("SELECT 1 FROM pg_database WHERE datname = ?", row -> row.getInt(1), name)
        .isEmpty()) {
      server.update("CREATE DATABASE " + name);
      try (S3Client s3 = s3()) {
        s3.createBucket(request -> request.bucket(name));
      }
    }
  }

  public String bucket() {
    return name;
  }

  public URI endpoint() {
    return URI.create(S3.getScheme() + "://" + address(S3));
  }

  /** The caller closes it. */
  public S3Client s3() {
    return S3Client.builder()
        .endpointOverride(endpoint())
        .region(Region.US_EAST_1)
        .forcePathStyle(true)
        .build();
  }

  public DataSource database() {
    return database("/" + name);
  }

  public String catalogUri() {
    return catalogUri(address(POSTGRES));
  }

  public Relay relayToPostgres() throws IOException {
    return new Relay(POSTGRES);
  }

  public Relay relayToS3() throws IOException {
    return new Relay(S3);
  }

  /** The flags that put a server on this database and bucket, and then some more. */
  public String[] flags(String... more) {
    return flags(catalogUri(), endpoint().toString(), more);
  }

  public String[] flags(Relay postgres, Relay s3, String... more) {
    return flags(catalogUri(postgres.address()), "http://" + s3.address(), more);
  }

  private String[] flags(String catalog, String endpoint, String[] more) {
    Stream<String> storage =
        Stream.of(
            "--catalog-uri=" + catalog,
            "--warehouse=s3://" + name + "/logs",
            "--s3-endpoint=" + endpoint);
    return Stream.concat(storage, Stream.of(more)).toArray(String[]::new);
  }

  private String catalogUri(String address) {
    return "postgres://" + POSTGRES.getRawUserInfo() + "@" + address + "/" + name;
  }

  private static DataSource database(String path) {
    String[] credentials = POSTGRES.getUserInfo().split(":", 2);
    PGSimpleDataSource database = new PGSimpleDataSource();
    database.setUrl("jdbc:postgresql://" + address(POSTGRES) + path);
    database.setUser(credentials[0]);
    database.setPassword(credentials[1]);
    return database;
  }

  private static String address(URI server) {
    return server.getHost() + ":" + server.getPort();
  }

  private static URI server(String variable, Supplier<String> container) {
    return URI.create(Optional.ofNullable(System.getenv(variable)).orElseGet(container));
  }

  private static String postgresContainer() {
    GenericContainer<?> postgres = new GenericContainer<>("postgres:15");
    postgres
        .withEnv(Map.of("POSTGRES_USER", USER, "POSTGRES_PASSWORD", PASSWORD))
        // The image starts a first server only to set the database up.
        .waitingFor(Wait.forLogMessage(".*ready to accept connections.*\\s", 2));
    return "postgres://" + start(postgres, 5432) + "/postgres";
  }

  private static String minioContainer() {
    GenericContainer<?> minio = new GenericContainer<>("minio/minio:RELEASE.2025-01-20T14-49-07Z");
    minio
        .withEnv(Map.of("MINIO_ROOT_USER", USER, "MINIO_ROOT_PASSWORD", PASSWORD))
        .withCommand("server", "/data")
        .waitingFor(Wait.forHttp("/minio/health/cluster"));
    return "http://" + start(minio, 9000);
  }

  private static String start(GenericContainer<?> container, int port) {
    container.withExposedPorts(port).start();
    return USER + ":" + PASSWORD + "@" + container.getHost() + ":" + container.getMappedPort(port);
  }
}
