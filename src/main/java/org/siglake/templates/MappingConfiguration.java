package org.siglake.templates;

import org.siglake.mapping.MappingSettings;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Hands the mapping module, which knows no Spring, its settings. */
@Configuration(proxyBeanMethods = false)
class MappingConfiguration {
  @Bean
  MappingSettings mappingSettings(TemplateSettings settings) {
    return new MappingSettings(settings.enforceStrict());
  }
}
