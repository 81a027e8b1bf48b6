package org.siglake.templates;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexPattern;

/** The config that an index gets if rows arrive for it before anyone has created it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = {"template_id", "index_id_patterns", "doc_mapping"})
public record IndexTemplate(
    TemplateId templateId,
    List<IndexPattern> indexIdPatterns,
    int priority,
    DocMapping docMapping,
    IndexConfig.@Nullable Retention retention) {

  /** The highest priority, and then the smallest id. How narrow a pattern is plays no part. */
  private static final Comparator<IndexTemplate> PRECEDENCE =
      Comparator.comparingInt(IndexTemplate::priority)
          .reversed()
          .thenComparing(template -> template.templateId().value());

  public IndexTemplate {
    ConfigJson.require(templateId, "template_id");
    ConfigJson.require(indexIdPatterns, "index_id_patterns");
    ConfigJson.require(docMapping, "doc_mapping");
    if (indexIdPatterns.isEmpty()) {
      throw SiglakeException.invalid("index_id_patterns needs a pattern, such as \"app-logs-*\".");
    }
    indexIdPatterns = List.copyOf(indexIdPatterns);
  }

  public static Optional<IndexTemplate> choose(Collection<IndexTemplate> templates, IndexId index) {
    return templates.stream()
        .filter(
            template ->
                template.indexIdPatterns.stream().anyMatch(pattern -> pattern.matches(index)))
        .min(PRECEDENCE);
  }

  public IndexConfig configFor(IndexId index) {
    return new IndexConfig(index, docMapping, retention, null);
  }
}
