package org.siglake.table;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.platform.Shutdown;
import org.siglake.table.files.CacheSweep;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** What a server that reads tables does now and then. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class TableSchedules {
  @Bean
  @Profile({Roles.QUERY, Roles.COMPACTOR})
  Schedule cacheSweepSchedule(CacheSweep sweep) {
    return new Schedule("cache-sweep").every(Duration.ofSeconds(10), "cache sweep", sweep::run);
  }

  @Bean
  @Profile(Roles.COMPACTOR)
  Schedule warehouseCount(Tables tables, Shutdown shutdown, MeterRegistry registry) {
    WarehouseMetrics metrics = new WarehouseMetrics(tables, shutdown, registry);
    return new Schedule("warehouse-metrics")
        .atStart(metrics::count)
        .every(Duration.ofMinutes(1), "warehouse metrics", metrics::count);
  }
}
