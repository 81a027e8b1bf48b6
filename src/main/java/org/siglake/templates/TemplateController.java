package org.siglake.templates;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.ConfigJson;
import org.siglake.security.ChainBuilder;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;

@ServedOn(Port.QUERY)
@Tag(name = "Templates")
@RequestMapping("/api/v1/index-templates")
record TemplateController(Templates templates, TemplateSettings limits) {

  @Bean
  static SecurityFilterChain templateChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allowManaging("/api/v1/index-templates/**").build();
  }

  @GetMapping
  @Operation(summary = "List the stored and the built-in templates")
  List<IndexTemplate> listTemplates(TenantId tenant) throws IOException {
    return templates.list(tenant);
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get a template")
  IndexTemplate getTemplate(TenantId tenant, @PathVariable String id) throws IOException {
    return templates.get(tenant, new TemplateId(id));
  }

  @PutMapping("/{id}")
  @Operation(summary = "Store a template, in place of any of that id")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = IndexTemplate.class)))
  IndexTemplate putTemplate(TenantId tenant, @PathVariable String id, InputStream body)
      throws IOException {
    IndexTemplate template =
        ConfigJson.read(body.readNBytes(ConfigJson.ENOUGH_BYTES), IndexTemplate.class);
    ConfigJson.requireSameId("template_id", template.templateId().value(), id);
    limits.checkFields(template.docMapping());
    templates.put(tenant, template);
    return template;
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a stored template; the indexes that it made stay")
  void deleteTemplate(TenantId tenant, @PathVariable String id) throws IOException {
    templates.delete(tenant, new TemplateId(id));
  }
}
