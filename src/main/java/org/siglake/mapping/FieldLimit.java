package org.siglake.mapping;

import org.siglake.errors.SiglakeException;

/**
 * The most fields that a caller may give a mapping. It does not hold for the mappings that are
 * stored, so lowering it breaks no index.
 */
public record FieldLimit(int maxFields) {
  public void check(DocMapping mapping) {
    if (mapping.fieldMappings().size() > maxFields) {
      throw SiglakeException.invalid(
          ("field_mappings has %d fields, and the limit is %d (--max-mapping-fields)."
                  + " Leave the rare ones to attributes.")
              .formatted(mapping.fieldMappings().size(), maxFields));
    }
  }
}
