package org.siglake.mapping;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.mapper.FieldSource;
import org.siglake.tokenizer.Tokenizer;

/** How documents become the rows of one table. An instance is always valid. */
@Schema(requiredProperties = {"timestamp_field", "field_mappings"})
public record DocMapping(
    MappingMode mode,
    String timestampField,
    List<FieldMapping> fieldMappings,
    List<String> tagFields,
    List<String> defaultSearchFields) {
  /** The column that holds, as one JSON object, whatever no declared field took. */
  public static final String ATTRIBUTES = "attributes";

  public static final String TIMESTAMP = "timestamp";
  public static final String TIMESTAMP_NS = "timestamp_ns";

  /** The key under which shippers put the time of a document. */
  public static final String SHIPPER_TIME = "@timestamp";

  public DocMapping {
    mode = requireNonNullElse(mode, MappingMode.DYNAMIC);
    ConfigJson.require(timestampField, "timestamp_field");
    ConfigJson.require(fieldMappings, "field_mappings");
    fieldMappings = List.copyOf(fieldMappings);
    tagFields = List.copyOf(requireNonNullElse(tagFields, List.of()));
    defaultSearchFields = List.copyOf(requireNonNullElse(defaultSearchFields, List.of()));

    checkFields(fieldMappings);
    FieldMapping time = declared(fieldMappings, "timestamp_field", timestampField);
    if (time.type() != FieldType.DATETIME || !time.required()) {
      throw SiglakeException.invalid(
          "timestamp_field \"%s\" must be declared with type datetime and \"required\": true.",
          timestampField);
    }
    for (String name : tagFields) {
      declared(fieldMappings, "tag_fields", name);
    }
    for (String name : defaultSearchFields) {
      FieldType type = declared(fieldMappings, "default_search_fields", name).type();
      if (type != FieldType.TEXT) {
        throw SiglakeException.invalid(
            "default_search_fields names \"%s\", a %s: only text fields can be searched.",
            name, type);
      }
    }
  }

  public Optional<FieldMapping> field(String name) {
    return find(fieldMappings, name);
  }

  /** The tokenizer of a column: the declared one, else the default. */
  public Tokenizer tokenizer(String column) {
    return field(column).map(FieldMapping::tokenizer).orElse(Tokenizer.DEFAULT);
  }

  /**
   * Whether files count the values of a column, where it has few: a tag, a raw text, or a promoted
   * one.
   */
  public boolean isCounted(String column) {
    return tagFields.contains(column)
        || field(column)
            .map(field -> field.tokenizer() == Tokenizer.RAW)
            .orElse(!column.equals(ATTRIBUTES));
  }

  /**
   * The columns that order a data file: the event time, then the nanoseconds that break its ties.
   */
  public List<String> sortColumns() {
    boolean tiebreak = timestampField.equals(TIMESTAMP) && declares(TIMESTAMP_NS, FieldType.LONG);
    return tiebreak ? List.of(TIMESTAMP, TIMESTAMP_NS) : List.of(timestampField);
  }

  /** Whether it has every column of {@code events}, which are then filled by that table's rules. */
  public boolean resemblesEvents() {
    return timestampField.equals(TIMESTAMP)
        && BuiltInTables.EVENTS.docMapping().fieldMappings().stream()
            .allMatch(field -> declares(field.name(), field.type()));
  }

  /**
   * Whether {@link #SHIPPER_TIME} comes before the time field's own key, which in a table of any
   * application's logs may hold anything. A {@code path} is somebody's choice, and stands.
   */
  public boolean prefersShipperTime() {
    return resemblesEvents() && field(timestampField).orElseThrow().path() == null;
  }

  public boolean declares(String name, FieldType type) {
    return field(name).filter(field -> field.type() == type).isPresent();
  }

  private static void checkFields(List<FieldMapping> fields) {
    Set<String> seen = new HashSet<>();
    for (FieldMapping field : fields) {
      // SQL engines match column names in any letter case, so "Level" would hide "level".
      if (!seen.add(field.name().toLowerCase(Locale.ROOT))) {
        throw SiglakeException.invalid(
            "Field \"%s\" is declared twice: names must differ in more than letter case.",
            field.name());
      }
    }
  }

  private static FieldMapping declared(List<FieldMapping> fields, String setting, String name) {
    return find(fields, name)
        .orElseThrow(
            () ->
                SiglakeException.invalid(
                    "%s names \"%s\", which is not in field_mappings.", setting, name));
  }

  private static Optional<FieldMapping> find(List<FieldMapping> fields, String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findFirst();
  }

  public boolean holdsJson(String column) {
    return column.equals(ATTRIBUTES)
        || field(column).filter(field -> field.type() == FieldType.JSON).isPresent();
  }

  /** The column, of another name, that holds what documents have under a key. */
  public Optional<String> columnOf(String key) {
    return FieldSource.columnOf(this, key);
  }

  /** Every key for which {@link #columnOf} has an answer. */
  public List<String> aliases() {
    return FieldSource.aliases(this);
  }

  /** What a column holds in place of a value that was not sent, such as {@code unknown}. */
  public Optional<String> filler(String column) {
    return FieldSource.of(this).stream()
        .filter(source -> source.field().name().equals(column))
        .findFirst()
        .flatMap(FieldSource::filler);
  }

  /**
   * Whether an object or an array that is sent under a key goes to a column, as its JSON, and not
   * to {@code attributes}.
   */
  public boolean takesContainers(String key) {
    return FieldSource.of(this).stream().anyMatch(source -> source.takesContainers(key));
  }

  /** Whether a dotted key may be a path into an object that a column has taken. */
  public boolean mayLeadIntoColumn(String key) {
    return IntStream.range(0, key.length())
        .anyMatch(at -> key.charAt(at) == '.' && takesContainers(key.substring(0, at)));
  }
}
