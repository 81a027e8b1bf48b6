package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.io.PrintWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.Destination;
import org.siglake.client.format.DocumentShape;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.templates.IndexTemplate;

/** The index of an import, which is looked up on a server or created there. Not thread-safe. */
final class RemoteIndex implements Destination.Index {
  private static final String INDEXES = "/api/v1/indexes";
  private static final String TEMPLATES = "/api/v1/index-templates";

  private final Endpoint query;
  private final IndexId id;
  private final PrintWriter out;
  private boolean lookedUp;
  private @Nullable IndexConfig config;

  RemoteIndex(Endpoint query, IndexId id, PrintWriter out) {
    this.query = query;
    this.id = id;
    this.out = out;
  }

  @Override
  public Optional<DocumentShape> find() {
    if (!lookedUp) {
      config = fetch().or(() -> matchingTemplate().map(this::createFrom)).orElse(null);
      lookedUp = true;
    }
    return Optional.ofNullable(config).map(DocumentShape::new);
  }

  @Override
  public DocumentShape findOrCreate(DocMapping proposed) {
    if (find().isEmpty()) {
      config = create(new IndexConfig(id, proposed, null, null), "");
    }
    return find().orElseThrow();
  }

  private Optional<IndexConfig> fetch() {
    if (id.equals(IndexId.EVENTS)) {
      return Optional.of(BuiltInTables.EVENTS);
    }
    Answer answer = query.get(INDEXES + "/" + id);
    return switch (answer.status()) {
      case 200 -> Optional.of(parse(answer.body(), IndexConfig.class));
      case 404 -> Optional.empty();
      default -> throw query.failure(answer);
    };
  }

  private Optional<IndexTemplate> matchingTemplate() {
    Answer answer = query.get(TEMPLATES);
    if (answer.status() != 200 || !answer.json().isArray()) {
      throw query.failure(answer);
    }
    return IndexTemplate.choose(
        answer
            .json()
            .valueStream()
            .map(json -> parse(json.toString(), IndexTemplate.class))
            .toList(),
        id);
  }

  private IndexConfig createFrom(IndexTemplate template) {
    return create(template.configFor(id), " from template " + template.templateId());
  }

  /** If a rival was quicker, its config holds. */
  private IndexConfig create(IndexConfig wanted, String origin) {
    Answer answer =
        query.post(INDEXES, "application/json", ConfigJson.write(wanted).getBytes(UTF_8));
    if (answer.status() == 409) {
      return fetch().orElseThrow(() -> query.failure(answer));
    }
    if (answer.status() != 201) {
      throw query.failure(answer);
    }
    out.printf("Created index %s%s.%n", id, origin);
    if (!wanted.docMapping().resemblesEvents()) {
      show(wanted.docMapping());
    }
    out.flush();
    return wanted;
  }

  private void show(DocMapping mapping) {
    int width =
        mapping.fieldMappings().stream().mapToInt(field -> field.name().length()).max().orElse(0);
    for (FieldMapping field : mapping.fieldMappings()) {
      String searched = mapping.defaultSearchFields().contains(field.name()) ? ", searched" : "";
      String path = field.path();
      String origin =
          path == null || path.equalsIgnoreCase(field.name())
              ? ""
              : ", from \"%s\"".formatted(Terminal.escape(path));
      out.println(
          "  " + Strings.padEnd(field.name(), width + 2, ' ') + field.type() + searched + origin);
    }
  }

  private static <T> T parse(String json, Class<T> type) {
    return ConfigJson.read(json.getBytes(UTF_8), type);
  }
}
