package org.siglake.sql;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.siglake.testing.TestServer;
import org.springframework.util.FileSystemUtils;

/**
 * Hands tests one server that holds the {@link SampleLogs}: three quarters in files, the newest
 * quarter in the buffer. A test that writes makes an index of its own.
 */
final class SampleServer implements ParameterResolver {
  static final int COMMITTED_ROWS = 450;

  private record Running(TestServer server, Path directory) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      server.close();
      FileSystemUtils.deleteRecursively(directory);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestServer.class;
  }

  @Override
  public TestServer resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Running.class, key -> start(), Running.class)
        .server();
  }

  private static Running start() {
    Path directory;
    try {
      // The name holds what DuckDB would take for a wildcard, a partition and the end of a string.
      directory = Files.createTempDirectory("sql [it's] level=x ");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    TestServer server =
        TestServer.start(directory, "--commit-max-age-secs=3600", "--memory-limit=1GiB");
    server.createIndex(SampleLogs.LOGS_CONFIG);
    server.createIndex(SampleLogs.SERVICES_CONFIG);
    List<String> logs = SampleLogs.logs();
    for (int from = 0; from < COMMITTED_ROWS; from += 150) {
      server.bulkCommitted("logs", logs.subList(from, from + 150));
    }
    server.bulkCommitted("services", SampleLogs.SERVICES.subList(0, 2));
    server.bulk("logs", logs.subList(COMMITTED_ROWS, SampleLogs.ROWS));
    server.bulk("services", SampleLogs.SERVICES.subList(2, 4));
    return new Running(server, directory);
  }

  /** The message with which a server refuses a statement. */
  static String refusal(TestServer server, int status, String sql) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", sql));
    return TestServer.expect(status, server.postQuery("/api/v1/sql", body)).get("error").asString();
  }
}
