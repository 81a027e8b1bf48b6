package org.siglake.sql.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.springframework.util.unit.DataSize;

/**
 * The embedded database: one per process, with no table of its own, and a session for each query.
 * Thread-safe.
 */
public final class DuckDb implements AutoCloseable {
  private final DuckDBConnection root;
  private final BufferFunction buffers = new BufferFunction();
  private final BufferAllocator allocator;
  private final Path dataDirectory;

  /** Starts DuckDB, able to touch no file outside the two directories. */
  public DuckDb(
      Path dataDirectory, Path spillDirectory, long memoryBytes, BufferAllocator allocator) {
    this.dataDirectory = dataDirectory.toAbsolutePath().normalize();
    this.allocator = allocator;
    Properties properties = new Properties();
    properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    try {
      Files.createDirectories(spillDirectory);
      this.root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
      JavaFunctions.register(root);
      buffers.register(root);
      configure(spillDirectory.toAbsolutePath().normalize(), memoryBytes);
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Cannot start DuckDB", e);
    }
  }

  /** Opens a session, whose work stops when the time is up. */
  public Session session(Deadline deadline) {
    try {
      return new Session(connect(), buffers, new BufferReads(allocator), dataDirectory, deadline);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot connect to DuckDB", e);
    }
  }

  DuckDBConnection connect() throws SQLException {
    return root.duplicate();
  }

  private void configure(Path spillDirectory, long memoryBytes) throws SQLException {
    List<String> settings =
        List.of(
            "TimeZone = 'UTC'",
            // ICU would otherwise take the calendar from the locale, which may be Buddhist.
            "Calendar = 'gregorian'",
            "default_null_order = 'NULLS_LAST_ON_ASC_FIRST_ON_DESC'",
            "errors_as_json = true",
            // One level of the caller's SQL is several of ours.
            "max_expression_depth = 5000",
            "memory_limit = '" + memoryBytes + "B'",
            "threads = " + threads(memoryBytes),
            "temp_directory = " + Quoting.string(spillDirectory.toString()),
            "allowed_directories = [" + Quoting.string(dataDirectory.toString()) + "]",
            "allowed_configs = ['max_execution_time', 'enable_profiling', 'tracked_metrics']",
            "enable_external_access = false",
            "lock_configuration = true");
    try (Statement statement = root.createStatement()) {
      for (String setting : settings) {
        statement.execute("SET GLOBAL " + setting);
      }
    }
  }

  /** Each thread holds a row group's pages, so more threads than memory allows only fail sooner. */
  private static long threads(long memoryBytes) {
    long affordable = memoryBytes / DataSize.ofMegabytes(96).toBytes();
    return Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), affordable));
  }

  @Override
  public void close() {
    try {
      root.close();
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot stop DuckDB", e);
    }
  }
}
