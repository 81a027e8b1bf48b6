package org.siglake.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.templates.Templates;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Verifies Siglake's own records in the warehouse. Thread-safe. */
@Component
record RecordCheck(RecordStore records, Templates templates) {
  /** By folder: the newest version, a field that each record has, and the cost of deleting one. */
  private static final Map<String, Kind> KINDS =
      Map.of(
          "dropped",
          new Kind(1, "location", "the deleted index's folder must then be deleted by hand"),
          "retired",
          new Kind(1, "files", "clean-up then finds its files as orphans"),
          RecordStore.DELETE_TASKS,
          new Kind(2, "task", "make the task again if it had not ended"));

  private record Kind(int version, String field, String afterDeletion) {}

  Set<TenantId> tenants() throws IOException {
    Set<TenantId> tenants =
        new HashSet<>(records.folder("config").folder("index_templates").tenants());
    for (String kind : KINDS.keySet()) {
      tenants.addAll(records.folder(kind).tenants());
    }
    return tenants;
  }

  List<Finding> look(TenantId tenant) throws IOException {
    List<Finding> findings = new ArrayList<>();
    try {
      // Choosing a template reads them all.
      templates.configFor(tenant, IndexId.EVENTS);
    } catch (SiglakeException e) {
      Failures.throwIfOutage(e);
      findings.add(
          new Finding(Finding.Severity.PROBLEM, "the templates of " + tenant, e.getMessage()));
    }
    for (Map.Entry<String, Kind> kind : KINDS.entrySet()) {
      look(records.folder(kind.getKey()).of(tenant), kind.getValue(), findings);
    }
    return findings;
  }

  private static void look(RecordStore folder, Kind kind, List<Finding> findings)
      throws IOException {
    for (String name : folder.names()) {
      if (folder.read(name).filter(json -> !isSound(json, kind)).isPresent()) {
        findings.add(
            Finding.problem(
                folder.location(name).replaceFirst("^file://", ""),
                "it is damaged, or of a newer release",
                "Put it back from a backup, or delete it: %s.".formatted(kind.afterDeletion())));
      }
    }
    for (String inner : folder.folders()) {
      look(folder.folder(inner), kind, findings);
    }
  }

  private static boolean isSound(byte[] json, Kind kind) {
    try {
      JsonNode record = JsonMapper.shared().readTree(json);
      int version = record.path("version").asInt(0);
      return version >= 1 && version <= kind.version() && record.hasNonNull(kind.field());
    } catch (JacksonException e) {
      return false;
    }
  }
}
