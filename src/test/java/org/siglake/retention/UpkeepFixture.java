package org.siglake.retention;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.testing.Commands;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;

/** One server for a class of tests, and a new index for each test. */
public abstract class UpkeepFixture {
  public static final Duration GRACE = ManualServer.GRACE;
  public static final Duration ALMOST_GRACE = GRACE.minusMinutes(1);

  /** The time that the manual promises. */
  public static final Duration STATED_TIME = Duration.ofMinutes(72);

  public static final int MAX_SNAPSHOTS = 4;
  public static final String MAPPING =
      """
      "doc_mapping": {"timestamp_field": "timestamp", "default_search_fields": ["message"], "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true},
        {"name": "n", "type": "long", "required": true},
        {"name": "message", "type": "text"}]}""";

  private static final AtomicInteger INDEXES = new AtomicInteger();

  public static Path directory;
  public static ManualServer server;
  public String index;

  @BeforeAll
  static void start(@TempDir Path temporary) throws IOException {
    // Through a link, which must not make one file look like two.
    Path real = Files.createDirectory(temporary.resolve("real"));
    directory = Files.createSymbolicLink(temporary.resolve("data"), real);
    server =
        ManualServer.start(directory, "--max-snapshots=" + MAX_SNAPSHOTS, "--audit-flush-secs=1");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void name() {
    index = "app" + INDEXES.incrementAndGet();
  }

  /** Leaves the next test no table to go through. */
  @AfterEach
  void reset() throws IOException {
    server.disk.heal();
    server.clock.setShift(Duration.ZERO);
    deleteIndex();
  }

  public void createIndex() {
    server.createIndex("{\"index_id\": \"%s\", %s}".formatted(index, MAPPING));
  }

  public void createIndex(Duration retention) {
    server.createIndex(
        "{\"index_id\": \"%s\", %s, \"retention\": {\"period_secs\": %d}}"
            .formatted(index, MAPPING, retention.toSeconds()));
  }

  public void deleteIndex() {
    TestServer.send("DELETE", server.queryUrl() + "/api/v1/indexes/" + index, new byte[0]);
  }

  public static String row(int n) {
    return "{\"n\":%d}".formatted(n);
  }

  public static String row(int n, Instant time) {
    return "{\"n\":%d,\"timestamp\":\"%s\"}".formatted(n, time);
  }

  public List<Integer> numbers() {
    return server.column("SELECT n FROM " + index + " ORDER BY n").stream()
        .map(Integer::valueOf)
        .toList();
  }

  public TableMetadata metadata() {
    return TableMetadataParser.read(
        server.bean(Warehouse.class), server.table(index).metadataLocation());
  }

  public List<Path> files(String suffix) throws IOException {
    return FileTree.files(server.folder(index), suffix);
  }

  /** Iceberg stamps commits by the system's clock, which a test cannot set. */
  public static void dateAhead(Path metadataFile, Duration lead) throws IOException {
    Files.writeString(
        metadataFile,
        Pattern.compile("(\"(?:timestamp|last-updated)-ms\":)([0-9]+)")
            .matcher(
                Files.readString(metadataFile).replaceFirst("\"siglake-crc32c\":\"\\w+\",", ""))
            .replaceAll(time -> time.group(1) + (Long.parseLong(time.group(2)) + lead.toMillis())));
  }

  /** Runs a command in this JVM, as a second process would, and returns what it prints. */
  static String run(String... arguments) {
    List<String> call = new ArrayList<>(List.of(arguments));
    call.add("--data-dir=" + directory);
    return Commands.run(call);
  }
}
