package org.siglake.sql.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Niceness;
import org.siglake.sql.duckdb.function.JavaFunctions;
import org.siglake.sql.duckdb.function.Macros;
import org.siglake.sql.duckdb.function.Quoting;
import org.siglake.sql.duckdb.memory.Headroom;
import org.siglake.sql.duckdb.memory.MemoryFunctions;
import org.siglake.sql.execution.EmbeddedEngine;
import org.springframework.util.unit.DataSize;

/**
 * The embedded database: one per process, with no table of its own, and a session for each query.
 * Thread-safe.
 */
public final class DuckDb implements EmbeddedEngine {
  /** Where queries that outgrow memory write, and how much they may all have there. */
  public record Spill(Path directory, DataSize limit) {}

  private final Connections connections;
  private final RowFunction rowFunction = new RowFunction();
  private final Headroom headroom;
  private final MemoryFunctions memoryFunctions;
  private final BufferAllocator allocator;
  private final Path dataDirectory;

  /** Starts DuckDB, able to touch no file outside the two directories. */
  public DuckDb(Path dataDirectory, Spill spill, MemoryBudget memory, BufferAllocator allocator) {
    long memoryBytes = memory.engineBytes();
    this.headroom = new Headroom(memory);
    this.memoryFunctions =
        new MemoryFunctions(memory, headroom, spill.directory(), spill.limit().toBytes());
    this.dataDirectory = dataDirectory.toAbsolutePath().normalize();
    this.allocator = allocator;
    Properties properties = new Properties();
    properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("threads", "1");
    try {
      Files.createDirectories(spill.directory());
      DuckDBConnection root =
          (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
      JavaFunctions.register(root);
      Macros.register(root);

      rowFunction.register(root);
      memoryFunctions.register(root);
      startWorkers(root, threads(memoryBytes));
      configure(root, spill, memoryBytes);
      this.connections = new Connections(root);
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Cannot start DuckDB", e);
    }
  }

  @Override
  public Session session(Runnable checkpoint) {
    try {
      return new DuckDbSession(
          connections, rowFunction, memoryFunctions, allocator, dataDirectory, checkpoint);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot connect to DuckDB", e);
    }
  }

  @Override
  public BooleanSupplier memoryWatch() {
    return headroom.watch();
  }

  DuckDBConnection connect() throws SQLException {
    return connections.take();
  }

  private void configure(DuckDBConnection root, Spill spill, long memoryBytes) throws SQLException {
    Path spillDirectory = spill.directory().toAbsolutePath().normalize();
    List<String> settings =
        List.of(
            "TimeZone = 'UTC'",
            // ICU would otherwise take the calendar from the locale, which may be Buddhist.
            "Calendar = 'gregorian'",
            "default_null_order = 'NULLS_LAST_ON_ASC_FIRST_ON_DESC'",
            "errors_as_json = true",
            "parquet_metadata_cache = true",
            // It fails with an internal error on a scan that filters by file_row_number.
            "late_materialization_max_rows = 0",
            // One level of the caller's SQL is several of ours.
            "max_expression_depth = 5000",
            // Filters and joins would gather small batches of wide rows into ones of 2,048 rows.
            "enable_caching_operators = false",
            // Else memory that has been freed stays resident until the next query.
            "allocator_background_threads = true",
            "memory_limit = '" + memoryBytes + "B'",
            "temp_directory = " + Quoting.string(spillDirectory.toString()),
            "max_temp_directory_size = '" + spill.limit().toBytes() + "B'",
            "allowed_directories = [" + Quoting.string(dataDirectory.toString()) + "]",
            "allowed_configs = ['enable_profiling', 'tracked_metrics', 'max_streaming_buffer_size',"
                + " 'enable_caching_operators']",
            "enable_external_access = false",
            "lock_configuration = true");
    try (Statement statement = root.createStatement()) {
      for (String setting : settings) {
        statement.execute("SET GLOBAL " + setting);
      }
    }
  }

  /**
   * DuckDB's workers serve large scans, and take their low priority from the thread that starts
   * them.
   */
  private static void startWorkers(DuckDBConnection root, long threads) {
    Runnable start =
        () -> {
          Niceness.lowerThisThread();
          try (Statement statement = root.createStatement()) {
            statement.execute("SET GLOBAL threads = " + threads);
            // They start with the next statement.
            statement.execute("SELECT 1");
          } catch (SQLException e) {
            throw new IllegalStateException("Cannot start DuckDB's threads", e);
          }
        };
    CompletableFuture.runAsync(start, task -> new Thread(task, "sql-worker").start()).join();
  }

  /** Each thread holds a row group's pages, so more threads than memory allows only fail sooner. */
  private static long threads(long memoryBytes) {
    long affordable = memoryBytes / DataSize.ofMegabytes(96).toBytes();
    return Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), affordable));
  }

  @Override
  public void close() {
    try {
      connections.close();
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot stop DuckDB", e);
    }
  }
}
