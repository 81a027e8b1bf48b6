package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/** Everything a user says about an index. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = {"index_id", "doc_mapping"})
public record IndexConfig(
    IndexId indexId,
    DocMapping docMapping,
    @Nullable Retention retention,
    @Nullable Boolean indexAtFlush) {

  public IndexConfig {
    ConfigJson.require(indexId, "index_id");
    ConfigJson.require(docMapping, "doc_mapping");
  }

  public IndexConfig withRetention(@Nullable Retention policy) {
    return new IndexConfig(indexId, docMapping, policy, indexAtFlush);
  }

  /** How long an index keeps its rows. The schedule is stored and has no effect. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Retention(long periodSecs, @Nullable String schedule) {
    public Retention {
      if (periodSecs <= 0) {
        throw SiglakeException.invalid("retention needs a period_secs of at least 1.");
      }
    }
  }
}
