package org.siglake.storage.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;
import org.siglake.errors.ErrorCode;
import org.siglake.storage.CircuitBreaker;

/** Connections to Postgres, which none waits for while it is down. Thread-safe. */
public final class PostgresPool extends HikariDataSource {
  private static final int CONNECTIONS = 8;
  private static final Duration CONNECTION_WAIT = Duration.ofSeconds(3);
  private static final Duration VALIDATION_WAIT = Duration.ofSeconds(1);
  private static final int STATEMENT_SECONDS = 15;

  private final CircuitBreaker breaker =
      new CircuitBreaker("catalog", () -> super.getConnection().close());

  /** Connects in the background. */
  public PostgresPool(CatalogAddress.Postgres address) {
    super(config(address));
  }

  public CircuitBreaker breaker() {
    return breaker;
  }

  /** Connects past the pool, which would hide a wrong password behind its timeout. */
  public static void verify(CatalogAddress.Postgres address) {
    try {
      driver(address).getConnection().close();
    } catch (SQLException e) {
      throw ErrorCode.UNAVAILABLE.error(
          "Cannot open the catalog %s of --catalog-uri: %s", address, e.getMessage());
    }
  }

  @Override
  public Connection getConnection() {
    breaker.refuseIfDown();
    try {
      return super.getConnection();
    } catch (SQLException e) {
      throw breaker.failed(e);
    }
  }

  private static HikariConfig config(CatalogAddress.Postgres address) {
    HikariConfig pool = new HikariConfig();
    pool.setPoolName("catalog");
    pool.setDataSource(driver(address));
    pool.setMaximumPoolSize(CONNECTIONS);
    pool.setMinimumIdle(1);
    pool.setConnectionTimeout(CONNECTION_WAIT.toMillis());
    pool.setValidationTimeout(VALIDATION_WAIT.toMillis());
    pool.setInitializationFailTimeout(-1);
    return pool;
  }

  private static PGSimpleDataSource driver(CatalogAddress.Postgres address) {
    PGSimpleDataSource driver = new PGSimpleDataSource();
    driver.setUrl(address.url());
    driver.setApplicationName("siglake");
    driver.setSocketTimeout(STATEMENT_SECONDS);
    // Behind a pooler, the next statement may reach a connection that has not prepared it.
    driver.setPrepareThreshold(0);
    // A standby may lag, and a query that read an older table there could miss rows.
    driver.setTargetServerType("primary");
    address
        .properties()
        .forEach((name, value) -> driver.setProperty(PGProperty.forName(name), value));
    return driver;
  }
}
