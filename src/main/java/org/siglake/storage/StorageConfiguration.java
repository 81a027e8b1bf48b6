package org.siglake.storage;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.siglake.platform.Roles;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.database.Claims;
import org.siglake.storage.database.ExpiringClaims;
import org.siglake.storage.database.PostgresPool;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.web.context.WebApplicationContext;

/** A process that only ingests starts whether or not Postgres and S3 answer. */
@Configuration(proxyBeanMethods = false)
class StorageConfiguration {
  @Bean
  Disk disk() {
    return new LocalDisk();
  }

  @Bean
  Warehouse warehouse(Disk disk, StorageSettings settings, MeterRegistry metrics)
      throws IOException {
    return Warehouse.open(disk, settings.warehouse(), metrics);
  }

  @Bean
  RecordStore records(Warehouse warehouse) {
    return RecordStore.in(warehouse);
  }

  @Bean
  HikariDataSource catalogDatabase(Disk disk, StorageSettings settings, Environment roles)
      throws IOException {
    if (settings.catalog() instanceof CatalogAddress.Postgres postgres) {
      if (roles.matchesProfiles(Roles.QUERY, Roles.COMPACTOR)) {
        PostgresPool.verify(postgres);
      }
      return new PostgresPool(postgres);
    }
    return CatalogDatabase.open(disk, ((CatalogAddress.Sqlite) settings.catalog()).file());
  }

  @Bean
  @Profile({Roles.QUERY, Roles.COMPACTOR})
  CircuitBreakerProbes breakerProbes(
      Warehouse warehouse, HikariDataSource database, MeterRegistry metrics) throws IOException {
    List<CircuitBreaker> breakers = new ArrayList<>();
    warehouse.store().verify();
    warehouse.store().breaker().ifPresent(breakers::add);
    if (database instanceof PostgresPool postgres) {
      breakers.add(postgres.breaker());
    }
    return new CircuitBreakerProbes(breakers, metrics);
  }

  /**
   * Only compactors that keep running share work out, and only on Postgres: on one machine, a
   * restart would wait for its own old claims.
   */
  @Bean
  Claims claims(HikariDataSource database, Clock clock, ApplicationContext context) {
    boolean replica =
        database instanceof PostgresPool
            && context instanceof WebApplicationContext
            && context.getEnvironment().matchesProfiles(Roles.COMPACTOR);
    return replica ? new ExpiringClaims(database, clock) : Claims.UNCONTESTED;
  }
}
