package org.siglake.retention.usage;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Bean;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;

@ServedOn(Port.QUERY)
@Tag(name = "Storage")
record StorageController(StorageSurvey survey) {

  @Bean
  static SecurityFilterChain storageChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allow(Scope.ADMIN, "/api/v1/storage").build();
  }

  @GetMapping("/api/v1/storage")
  @Operation(summary = "Show where every stored byte is")
  StorageReport getStorage(TenantId tenant) throws IOException {
    return survey.report(tenant);
  }
}
