package org.siglake.catalog;

import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;

/**
 * A new config for a built-in table. Only its retention can change, so the other keys may be left
 * out, or sent back as they were read.
 */
record BuiltInConfig(
    @Nullable IndexId indexId,
    @Nullable DocMapping docMapping,
    IndexConfig.@Nullable Retention retention,
    @Nullable Boolean indexAtFlush) {

  IndexConfig applyTo(IndexConfig current) {
    if (indexId != null) {
      ConfigJson.requireSameId("index_id", indexId.value(), current.indexId().value());
    }
    if (docMapping != null && !docMapping.equals(current.docMapping())) {
      throw fixed("doc_mapping", current);
    }
    if (indexAtFlush != null) {
      throw fixed("index_at_flush", current);
    }
    return current.withRetention(retention);
  }

  private static SiglakeException fixed(String key, IndexConfig table) {
    return SiglakeException.invalid(
        "Cannot change %s of \"%s\": a built-in table takes only a retention. Leave that key out.",
        key, table.indexId());
  }
}
