package org.siglake.templates;

import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import org.siglake.errors.SiglakeException;
import org.siglake.mapping.DocMapping;
import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** Which indexes come into being without a request, and what holds for the mappings of all. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy({COMPACTOR, QUERY})
public record TemplateSettings(
    @Name("auto-create-indexes")
        @DefaultValue("false")
        @Flag(help = "Give rows that no index or template matches an index shaped like events.")
        boolean autoCreates,
    @Flag(help = "Reject the documents of a strict index that have undeclared fields.")
        boolean enforceStrict,
    @UsedBy(QUERY) @DefaultValue("1000") @Flag(help = "The fields of an index or a template.")
        int maxMappingFields) {
  /**
   * For what a caller sends. It does not hold for what is stored, so lowering it breaks no index.
   */
  public void checkFields(DocMapping mapping) {
    if (mapping.fieldMappings().size() > maxMappingFields) {
      throw SiglakeException.invalid(
          "field_mappings has %d fields, and the limit is %d (--max-mapping-fields)."
              + " Leave the rare ones to attributes.",
          mapping.fieldMappings().size(), maxMappingFields);
    }
  }
}
