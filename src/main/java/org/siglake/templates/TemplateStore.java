package org.siglake.templates;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ConfigJson;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.tenancy.TenantId;

/**
 * The templates that tenants have stored, under {@code _siglake/config} in the warehouse.
 * Thread-safe.
 *
 * <pre>
 * index_templates/TENANT/ID.json   a record; the only layout that is written
 * index_templates/ID.json          a record of the default tenant
 * index_templates.json             an array of the default tenant's templates
 * </pre>
 *
 * <p>For one id, a layout hides those below it here. So a deletion leaves a record without a
 * template, or an older copy would show again.
 */
final class TemplateStore {
  private static final String TEMPLATES = "index_templates";

  private final RecordStore config;

  record Entry(TemplateId templateId, @Nullable IndexTemplate template) {
    Entry {
      ConfigJson.require(templateId, "template_id");
    }
  }

  TemplateStore(RecordStore records) {
    this.config = records.folder("config");
  }

  Map<TemplateId, IndexTemplate> read(TenantId tenant) throws IOException {
    Map<TemplateId, IndexTemplate> templates = new HashMap<>();
    if (tenant.equals(TenantId.DEFAULT)) {
      read(config, TEMPLATES, IndexTemplate[].class).stream()
          .flatMap(Stream::of)
          .forEach(template -> templates.put(template.templateId(), template));
      overlay(config.folder(TEMPLATES), templates);
    }
    overlay(folder(tenant), templates);
    return templates;
  }

  /** Stores a template, or with null deletes it. */
  void write(TenantId tenant, TemplateId id, @Nullable IndexTemplate template) throws IOException {
    folder(tenant).write(id.value(), ConfigJson.write(new Entry(id, template)));
  }

  private RecordStore folder(TenantId tenant) {
    return config.folder(TEMPLATES).folder(tenant.directoryName());
  }

  private static void overlay(RecordStore folder, Map<TemplateId, IndexTemplate> templates)
      throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (String name : folder.names()) {
      // A record under another name than its id is somebody's copy, and yields to the real one.
      read(folder, name, Entry.class)
          .ifPresent(
              entry ->
                  entries.add(entry.templateId().value().equals(name) ? entries.size() : 0, entry));
    }
    entries.forEach(
        entry -> templates.compute(entry.templateId(), (id, older) -> entry.template()));
  }

  /** To pass over a bad file could give an index the wrong mapping, and that cannot be undone. */
  private static <T> Optional<T> read(RecordStore folder, String name, Class<T> type)
      throws IOException {
    try {
      return folder.read(name).map(json -> ConfigJson.read(json, type));
    } catch (SiglakeException e) {
      throw ErrorCode.INTERNAL.error(
          e,
          "The stored template file %s is unreadable. Mend it or remove it. %s",
          folder.location(name),
          e.getMessage());
    }
  }
}
