package org.siglake.storage;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class StorageConfiguration {
  @Bean
  Disk disk() {
    return new LocalDisk();
  }

  @Bean
  Warehouse warehouse(Disk disk, StorageSettings settings) throws IOException {
    return new Warehouse(disk, settings.warehouse());
  }

  @Bean
  Records records(Warehouse warehouse) {
    return Records.in(warehouse);
  }

  @Bean
  HikariDataSource catalogDatabase(Disk disk, StorageSettings settings) throws IOException {
    return CatalogDatabase.open(disk, settings.catalogFile());
  }
}
