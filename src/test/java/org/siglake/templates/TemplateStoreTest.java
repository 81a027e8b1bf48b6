package org.siglake.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.templates.TemplateRoutesTest.template;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexId;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.ForgetfulDisk;
import org.siglake.testing.TestSettings;

class TemplateStoreTest {
  private static final TenantId ACME = new TenantId("acme");

  private Templates templates;
  private Path config;
  private ForgetfulDisk disk;

  @BeforeEach
  void open(@TempDir Path warehouse) throws IOException {
    disk = new ForgetfulDisk(warehouse);
    templates =
        new Templates(
            RecordStore.in(new Warehouse(disk, warehouse)),
            TestSettings.of(TemplateSettings.class));
    config = warehouse.resolve("_siglake/config");
  }

  private void file(String name, String json) throws IOException {
    Files.createDirectories(config.resolve(name).getParent());
    Files.writeString(config.resolve(name), json);
  }

  private static String record(String id, String template) {
    return "{\"template_id\":\"" + id + "\",\"template\":" + template + "}";
  }

  private static IndexTemplate parse(String json) {
    return ConfigJson.read(json.getBytes(UTF_8), IndexTemplate.class);
  }

  private String origin(TenantId tenant, String index) throws IOException {
    return templates
        .configFor(tenant, new IndexId(index))
        .map(found -> found.docMapping().fieldMappings().get(1).name())
        .orElse("none");
  }

  @Test
  void newerLayoutsHideOlderOnesWhichReachTheDefaultTenantAlone() throws IOException {
    file(
        "index_templates.json",
        Stream.of("a", "b", "c", "d")
            .map(id -> template(id, id, 0, "oldest"))
            .collect(Collectors.joining(",", "[", "]")));
    file("index_templates/b.json", record("b", template("b", "b", 0, "older")));
    file("index_templates/c.json", record("c", template("c", "c", 0, "older")));
    file("index_templates/d.json", record("d", "null"));
    templates.put(TenantId.DEFAULT, parse(template("c", "c", 0, "current")));
    templates.put(ACME, parse(template("e", "e", 0, "acme")));

    List<String> found = new ArrayList<>();
    for (String index : List.of("a", "b", "c", "d", "e")) {
      found.add(origin(TenantId.DEFAULT, index) + "/" + origin(ACME, index));
    }
    assertThat(found)
        .containsExactly("oldest/none", "older/none", "current/none", "none/none", "none/acme");

    for (String id : List.of("a", "b", "c")) {
      templates.delete(TenantId.DEFAULT, new TemplateId(id));
      assertThat(origin(TenantId.DEFAULT, id)).isEqualTo("none");
    }
  }

  @Test
  void copyOfARecordNeverHidesTheRealOne() throws IOException {
    templates.put(ACME, parse(template("shop", "shop", 0, "real")));
    for (String copy : List.of("a", "shop-old", "shop.bak", "z")) {
      file(
          "index_templates/acme/" + copy + ".json",
          record("shop", template("shop", "shop", 0, "copy")));
    }
    assertThat(origin(ACME, "shop")).isEqualTo("real");
  }

  @Test
  void storedTemplateOutlastsAPowerCut() throws IOException {
    templates.put(ACME, parse(template("a", "a", 0, "kept")));
    disk.cutPower();
    assertThat(origin(ACME, "a")).isEqualTo("kept");
  }

  @Test
  void unreadableFileIsNamedAndNeverPassedOver() throws IOException {
    file("index_templates/acme/torn.json", "{\"template_id\":");
    assertThatThrownBy(() -> origin(ACME, "siglake-logs-1"))
        .hasMessageContainingAll("torn.json", "not valid JSON");
    assertThat(origin(TenantId.DEFAULT, "siglake-logs-1")).isEqualTo("host");
  }
}
