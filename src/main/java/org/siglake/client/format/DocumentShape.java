package org.siglake.client.format;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.sender.SenderKeys;
import org.siglake.tokenizer.Tokenizer;

/** The keys under which an index wants the parts of a log line. */
public final class DocumentShape {
  private static final String MESSAGE = "message";

  private final IndexConfig config;
  private final DocMapping mapping;
  private final boolean likeEvents;
  private final boolean prefersShipperTime;
  private final String timeKey;

  public DocumentShape(IndexConfig config) {
    this.config = config;
    this.mapping = config.docMapping();
    this.likeEvents = mapping.resemblesEvents();
    this.prefersShipperTime = mapping.prefersShipperTime();
    this.timeKey = mapping.field(mapping.timestampField()).orElseThrow().key();
  }

  /** Whether the server fills the columns of {@code events} by its own rules. */
  public boolean resemblesEvents() {
    return likeEvents;
  }

  /** Whether the server takes {@code @timestamp} before {@link #timeKey}. */
  public boolean prefersShipperTime() {
    return prefersShipperTime;
  }

  public List<FieldMapping> fieldsButTime() {
    return mapping.fieldMappings().stream()
        .filter(field -> !field.name().equals(mapping.timestampField()))
        .toList();
  }

  /** Whether values that no field takes are stored, with no complaint. */
  public boolean keepsUndeclared() {
    return mapping.mode() == MappingMode.DYNAMIC;
  }

  /** Whether the server takes the text of a row from a key. */
  public boolean readsTextFrom(String key) {
    return likeEvents && SenderKeys.TEXT.stream().anyMatch(text -> text.path().equals(key));
  }

  /** Whether the server moves the value of a key to a column of another name. */
  public boolean isAlias(String key) {
    return mapping.columnOf(key).isPresent();
  }

  /** What becomes of values that no field takes, as a sentence. */
  public String fateOfUndeclared() {
    return switch (mapping.mode()) {
      case DYNAMIC -> "Such values are kept in attributes.";
      case LENIENT -> "It is lenient, and drops such values.";
      case STRICT ->
          "It is strict: a server that enforces this puts such rows in rejected_documents.";
    };
  }

  public String timeKey() {
    return timeKey;
  }

  /** The key for the text of a line: that of the field which is searched, or most like it. */
  String textKey() {
    if (likeEvents) {
      return MESSAGE;
    }
    Stream<FieldMapping> named =
        Stream.concat(
                mapping.defaultSearchFields().stream(), Stream.of(MESSAGE, "raw", "body", "log"))
            .flatMap(name -> mapping.field(name).stream());
    Stream<FieldMapping> prose =
        mapping.fieldMappings().stream().filter(field -> field.tokenizer() != Tokenizer.RAW);
    return Stream.concat(named, prose)
        .filter(field -> field.type() == FieldType.TEXT)
        .map(FieldMapping::key)
        .findFirst()
        .orElse(MESSAGE);
  }

  /** The key for a label such as the host, or null if the index has no place for it. */
  @Nullable String labelKey(String name) {
    return mapping
        .field(name)
        .filter(field -> field.type() == FieldType.TEXT)
        .map(FieldMapping::key)
        .filter(key -> !key.equals(textKey()))
        .orElse(null);
  }

  /**
   * Why documents with just these keys would not become rows. The server would acknowledge them all
   * the same, as it applies the mapping later.
   */
  public Optional<String> missingField(Set<@Nullable String> keys) {
    return mapping.fieldMappings().stream()
        .filter(field -> field.required() && !keys.contains(field.key()))
        .map(FieldMapping::name)
        .filter(name -> !name.equals(DocMapping.TIMESTAMP_NS))
        .filter(name -> !likeEvents || BuiltInTables.EVENTS.docMapping().field(name).isEmpty())
        .findFirst()
        .map(name -> misfit("requires the field \"%s\"".formatted(name)));
  }

  /** Why the text of a line would not be stored. */
  Optional<String> missingText() {
    boolean kept = likeEvents || keeps(textKey());
    return kept ? Optional.empty() : Optional.of(misfit("has no text field for the lines"));
  }

  /** Whether the value of a key is stored, with no complaint. */
  boolean keeps(String key) {
    return keepsUndeclared() || mapping.fieldMappings().stream().anyMatch(f -> f.key().equals(key));
  }

  private String misfit(String problem) {
    return "Index \"%s\" %s. Import the file into a new index."
        .formatted(config.indexId(), problem);
  }
}
