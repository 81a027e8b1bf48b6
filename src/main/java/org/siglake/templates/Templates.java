package org.siglake.templates;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/**
 * A tenant's templates. They are read anew each time, as any process may change them. Thread-safe.
 */
@Component
public final class Templates {
  private final TemplateStore store;
  private final TemplateSettings settings;

  public Templates(RecordStore records, TemplateSettings settings) {
    this.store = new TemplateStore(records);
    this.settings = settings;
  }

  /** The config of the index that rows for this id would create, unless they have to wait. */
  public Optional<IndexConfig> configFor(TenantId tenant, IndexId index) throws IOException {
    return settings.autoCreates()
        ? Optional.of(defaultConfig(tenant, index))
        : matching(tenant, index);
  }

  /** The config of an index of which only the id is given: its template's, or that of events. */
  public IndexConfig defaultConfig(TenantId tenant, IndexId index) throws IOException {
    return matching(tenant, index)
        .orElseGet(() -> new IndexConfig(index, BuiltInTables.EVENTS.docMapping(), null, null));
  }

  private Optional<IndexConfig> matching(TenantId tenant, IndexId index) throws IOException {
    return IndexTemplate.choose(list(tenant), index).map(template -> template.configFor(index));
  }

  /** Every template that takes part, in the order of their ids. */
  List<IndexTemplate> list(TenantId tenant) throws IOException {
    Map<TemplateId, IndexTemplate> templates = store.read(tenant);
    BuiltInTemplates.ALL.forEach(builtIn -> templates.putIfAbsent(builtIn.templateId(), builtIn));
    return templates.values().stream()
        .sorted(Comparator.comparing(template -> template.templateId().value()))
        .toList();
  }

  IndexTemplate get(TenantId tenant, TemplateId id) throws IOException {
    return list(tenant).stream()
        .filter(template -> template.templateId().equals(id))
        .findFirst()
        .orElseThrow(() -> ErrorCode.NOT_FOUND.error("There is no template \"%s\".", id));
  }

  void put(TenantId tenant, IndexTemplate template) throws IOException {
    store.write(tenant, template.templateId(), template);
  }

  void delete(TenantId tenant, TemplateId id) throws IOException {
    if (!store.read(tenant).containsKey(id)) {
      throw SiglakeException.invalid(
          "The template \"%s\" is built in and cannot be deleted. Store one of that id to replace it.",
          get(tenant, id).templateId());
    }
    store.write(tenant, id, null);
  }
}
