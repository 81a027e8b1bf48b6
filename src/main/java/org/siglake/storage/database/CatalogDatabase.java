package org.siglake.storage.database;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Statement;
import java.time.Duration;
import org.siglake.storage.Disk;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** Opens a catalog database in SQLite. */
public final class CatalogDatabase {
  private static final int CONNECTIONS = 4;
  private static final Duration BUSY_TIMEOUT = Duration.ofSeconds(30);

  private CatalogDatabase() {}

  public static HikariDataSource open(Disk disk, Path file) throws IOException {
    disk.ensureDirectories(requireNonNull(file.getParent()));
    SQLiteConfig options = new SQLiteConfig();
    // Readers never wait for a commit, and a commit that has returned survives a power cut.
    options.setJournalMode(SQLiteConfig.JournalMode.WAL);
    options.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    // The text of a job that has ended must not stay in the file's free pages.
    options.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    options.setBusyTimeout((int) BUSY_TIMEOUT.toMillis());
    SQLiteDataSource sqlite = new SQLiteDataSource(options);
    // As a URI, so that a "?" in a directory's name is not read as the start of the options.
    sqlite.setUrl("jdbc:sqlite:" + file.toUri());

    HikariConfig pool = new HikariConfig();
    pool.setPoolName("catalog");
    pool.setDataSource(sqlite);
    pool.setMaximumPoolSize(CONNECTIONS);
    return new HikariDataSource(pool);
  }

  /** Empties SQLite's log, which holds rows as they once were. Postgres recycles its own. */
  public static void forgetOldRows(Statements database) {
    database.run(
        connection -> {
          try (Statement statement = connection.createStatement()) {
            return connection.isWrapperFor(SQLiteConnection.class)
                && statement.execute("PRAGMA wal_checkpoint(TRUNCATE)");
          }
        });
  }
}
