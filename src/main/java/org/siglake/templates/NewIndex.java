package org.siglake.templates;

import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;

/** A request for an index: a config that may leave out its mapping. */
@Schema(requiredProperties = "index_id")
public record NewIndex(
    IndexId indexId,
    @Nullable DocMapping docMapping,
    IndexConfig.@Nullable Retention retention,
    @Nullable Boolean indexAtFlush) {

  public NewIndex {
    ConfigJson.require(indexId, "index_id");
  }

  /** Only a request without a mapping takes anything from a template. */
  public IndexConfig complete(TenantId tenant, Templates templates) throws IOException {
    if (docMapping != null) {
      return new IndexConfig(indexId, docMapping, retention, indexAtFlush);
    }
    IndexConfig usual = templates.defaultConfig(tenant, indexId);
    return new IndexConfig(
        indexId,
        usual.docMapping(),
        retention == null ? usual.retention() : retention,
        indexAtFlush);
  }
}
