package org.siglake.mapping.mapper;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.mapping.sender.SenderKey;
import org.siglake.mapping.sender.SenderKey.Form;
import org.siglake.mapping.sender.SenderKeys;

/**
 * Where one column looks for its value in a document, and what it takes if there is none.
 *
 * @param keys the first that the document fills wins
 */
public record FieldSource(FieldMapping field, List<SenderKey> keys, Fallback fallback) {

  /** A search asks for them many times for each name. */
  private static final LoadingCache<DocMapping, List<FieldSource>> KNOWN =
      Caffeine.newBuilder().weakKeys().build(FieldSource::workOut);

  /** What a column holds when the document has nothing for it. */
  sealed interface Fallback {
    record None() implements Fallback {}

    record WholeDocument() implements Fallback {}

    record Text(ByteBuilder value) implements Fallback {
      Text(String value) {
        this(new ByteBuilder().append(value));
      }
    }
  }

  /** The sources of all the declared fields, in their order. */
  public static List<FieldSource> of(DocMapping mapping) {
    return KNOWN.get(mapping);
  }

  private static List<FieldSource> workOut(DocMapping mapping) {
    boolean likeEvents = mapping.resemblesEvents();
    return mapping.fieldMappings().stream()
        .map(
            field -> {
              if (field.name().equals(mapping.timestampField())) {
                return new FieldSource(field, timeKeys(mapping, field), new Fallback.None());
              }
              return likeEvents && field.path() == null ? ofEventColumn(field) : declared(field);
            })
        .toList();
  }

  /** The column, of another name, that takes the value of a key out of {@code attributes}. */
  public static Optional<String> columnOf(DocMapping mapping, String key) {
    return columnOf(of(mapping), key);
  }

  public static List<String> aliases(DocMapping mapping) {
    List<FieldSource> sources = of(mapping);
    return sources.stream()
        .flatMap(
            source ->
                source.keys().stream()
                    .map(SenderKey::path)
                    .filter(path -> !path.equals(source.field().name())))
        .distinct()
        .filter(path -> columnOf(sources, path).isPresent())
        .toList();
  }

  private static Optional<String> columnOf(List<FieldSource> sources, String key) {
    return sources.stream()
        .filter(source -> source.alias(key).isPresent())
        .map(FieldSource::field)
        // A field that declares the key has nothing else in its column.
        .min(Comparator.comparing(field -> !field.key().equals(key)))
        .map(FieldMapping::name)
        .filter(name -> !name.equalsIgnoreCase(key));
  }

  public Optional<String> filler() {
    return fallback instanceof Fallback.Text text
        ? Optional.of(text.value().toString())
        : Optional.empty();
  }

  public boolean takesContainers(String key) {
    return (field.type() == FieldType.TEXT || field.type() == FieldType.JSON)
        && alias(key).filter(found -> found.form() == Form.ANY).isPresent();
  }

  private Optional<SenderKey> alias(String path) {
    for (SenderKey key : keys) {
      if (key.isAlias() && key.path().equals(path)) {
        return Optional.of(key);
      }
    }
    return Optional.empty();
  }

  private static List<SenderKey> timeKeys(DocMapping mapping, FieldMapping field) {
    if (mapping.prefersShipperTime()) {
      return SenderKeys.TIME;
    }
    Stream<SenderKey> others =
        mapping.resemblesEvents()
            ? SenderKeys.TIME.stream().filter(key -> !key.path().equals(DocMapping.TIMESTAMP))
            : Stream.of(SenderKey.alias(DocMapping.SHIPPER_TIME, Form.ANY));
    return Stream.concat(Stream.of(ownKey(field)), others).toList();
  }

  private static FieldSource ofEventColumn(FieldMapping field) {
    List<SenderKey> own = List.of(SenderKey.alias(field.name(), Form.SCALAR));
    return switch (field.name()) {
      case "raw" -> new FieldSource(field, SenderKeys.TEXT, new Fallback.WholeDocument());
      case "host" -> tag(field, SenderKeys.HOST, EventEncoder.DEFAULT_HOST);
      case "source" -> tag(field, SenderKeys.SERVICE, EventEncoder.DEFAULT_SOURCE);
      case "sourcetype" -> tag(field, own, EventEncoder.DEFAULT_SOURCETYPE);
      case "index" -> tag(field, own, EventEncoder.DEFAULT_INDEX);
      case SenderKeys.TRACE_ID_NAME ->
          new FieldSource(
              field,
              Stream.concat(Stream.of(ownKey(field)), SenderKeys.TRACE_ID.stream()).toList(),
              new Fallback.None());
      default -> declared(field);
    };
  }

  private static FieldSource tag(FieldMapping field, List<SenderKey> keys, String filler) {
    return new FieldSource(field, keys, new Fallback.Text(filler));
  }

  private static FieldSource declared(FieldMapping field) {
    return new FieldSource(field, List.of(ownKey(field)), new Fallback.None());
  }

  private static SenderKey ownKey(FieldMapping field) {
    return SenderKey.alias(field.key(), Form.ANY);
  }
}
