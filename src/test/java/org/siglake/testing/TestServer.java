package org.siglake.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.siglake.cli.server.Server;
import org.siglake.storage.StorageSettings;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real server on free ports, and a client for it. {@link ServerTest} starts one for a class. The
 * methods here are for a test that restarts it, needs several, or works out its flags.
 */
public class TestServer implements AutoCloseable {
  public static final JsonMapper JSON = new JsonMapper();

  static final List<String> FREE_PORTS =
      List.of("--ingest-port=0", "--query-port=0", "--grpc-port=0", "--metrics-port=0");

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Map<String, String> addresses;
  private final @Nullable ApplicationContext context;
  private final Runnable stop;

  TestServer(Server server) {
    this.addresses = server.addresses();
    this.context = server.context();
    this.stop = server::close;
  }

  /** For a server in another process. */
  TestServer(Map<String, String> addresses, Runnable stop) {
    this.addresses = addresses;
    this.context = null;
    this.stop = stop;
  }

  /** Runs {@code serve} in this JVM. */
  public static TestServer start(Path dataDirectory, String... flags) {
    return startRole("serve", dataDirectory, flags);
  }

  public static TestServer startRole(String command, Path dataDirectory, String... flags) {
    return start(arguments(command, dataDirectory, flags));
  }

  /** The seam sees the application's context before it starts. */
  public static TestServer startRole(
      String command,
      Path dataDirectory,
      Consumer<GenericApplicationContext> seam,
      String... flags) {
    SpringApplication application = Commands.application(arguments(command, dataDirectory, flags));
    application.addInitializers((GenericApplicationContext context) -> seam.accept(context));
    return new TestServer(Server.start(application));
  }

  /** Runs a server command just as it is given, so on its usual ports unless it names others. */
  public static TestServer start(List<String> arguments) {
    return new TestServer(Server.start(Commands.application(arguments)));
  }

  static List<String> arguments(String command, Path dataDirectory, String... flags) {
    List<String> arguments = new ArrayList<>(List.of(command, "--data-dir=" + dataDirectory));
    arguments.addAll(FREE_PORTS);
    arguments.addAll(List.of(flags));
    return arguments;
  }

  public Map<String, String> addresses() {
    return addresses;
  }

  public ApplicationContext context() {
    return requireNonNull(context, "Only a server in this JVM shows its beans");
  }

  public <T> T bean(Class<T> type) {
    return context().getBean(type);
  }

  public Path dataDirectory() {
    return bean(StorageSettings.class).dataDirectory();
  }

  public String ingestUrl() {
    return addresses.get("ingest");
  }

  public String queryUrl() {
    return addresses.get("query");
  }

  /** A plaintext channel, which the caller shuts down. */
  public ManagedChannel openGrpcChannel() {
    return ManagedChannelBuilder.forTarget(URI.create(addresses.get("grpc")).getAuthority())
        .usePlaintext()
        .build();
  }

  public void createIndex(String configJson) {
    expect(201, postQuery("/api/v1/indexes", configJson));
  }

  /** Sends documents, which must all be accepted. */
  public void bulk(String index, List<String> documents) {
    bulk(index, documents, "wait_for");
  }

  /** Sends documents, and returns once they and all before them are committed. */
  public void bulkCommitted(String index, List<String> documents) {
    bulk(index, documents, "force");
  }

  /** Sends OTLP log records, each as JSON, which must all be accepted. */
  public void otlp(List<String> records) {
    expect(200, postIngest("/v1/logs", otlpBody(records), "Content-Type", "application/json"));
  }

  /** The answer to a query that must succeed. */
  public JsonNode sql(String query) {
    return expect(200, postQuery("/api/v1/sql", JSON.writeValueAsString(Map.of("query", query))));
  }

  /** The first column of a query's answer, as text. */
  public List<String> column(String query) {
    JsonNode answer = sql(query);
    String name = answer.get("columns").get(0).asString();
    List<String> values = new ArrayList<>();
    answer
        .get("rows")
        .forEach(row -> values.add(row.get(name).isNull() ? null : row.get(name).asString()));
    return values;
  }

  /** The one number that a query answers with. */
  public long number(String query) {
    return Long.parseLong(column(query).get(0));
  }

  public double metric(String name) {
    return metrics(List.of(name)).get(name);
  }

  /** Some metrics that have no labels, from one scrape. */
  public Map<String, Double> metrics(List<String> names) {
    Map<String, Double> values =
        get(addresses.get("metrics") + "/metrics")
            .body()
            .lines()
            .map(line -> line.split(" ", 2))
            .filter(words -> names.contains(words[0]))
            .collect(Collectors.toMap(words -> words[0], words -> Double.valueOf(words[1])));
    assertThat(values).containsOnlyKeys(names);
    return values;
  }

  public HttpResponse<String> postQuery(String path, String body) {
    return send(
        "POST", queryUrl() + path, body.getBytes(UTF_8), "Content-Type", "application/json");
  }

  public HttpResponse<String> postIngest(String path, String body, String... headers) {
    return postIngest(path, body.getBytes(UTF_8), headers);
  }

  public HttpResponse<String> postIngest(String path, byte[] body, String... headers) {
    return send("POST", ingestUrl() + path, body, headers);
  }

  public static HttpResponse<String> get(String url, String... headers) {
    return send("GET", url, new byte[0], headers);
  }

  public static HttpResponse<String> send(
      String method, String url, byte[] body, String... headers) {
    return send(method, url, body, BodyHandlers.ofString(), headers);
  }

  public static <T> HttpResponse<T> send(
      String method,
      String url,
      byte[] body,
      HttpResponse.BodyHandler<T> answer,
      String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(Duration.ofMinutes(2))
            .method(method, BodyPublishers.ofByteArray(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return HTTP.send(request.build(), answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The JSON of an answer that must have this status. */
  public static JsonNode expect(int status, HttpResponse<String> answer) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    return JSON.readTree(answer.body());
  }

  public static String otlpBody(List<String> records) {
    return "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[%s]}]}]}"
        .formatted(String.join(",", records));
  }

  public static String bulkBody(List<String> documents) {
    return documents.stream()
        .map(document -> "{\"index\":{}}\n" + document + "\n")
        .collect(Collectors.joining());
  }

  @Override
  public void close() {
    stop.run();
  }

  private void bulk(String index, List<String> documents, String commit) {
    HttpResponse<String> answer =
        postIngest("/" + index + "/_bulk?commit=" + commit, bulkBody(documents));
    assertThat(expect(200, answer).get("errors").asBoolean()).as(answer::body).isFalse();
  }
}
