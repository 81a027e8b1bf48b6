package org.siglake.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.siglake.platform.ByteBuilder;

/**
 * Where one column looks for its value in a document, and what it takes if there is none.
 *
 * @param places the first that the document fills wins
 */
record FieldSource(FieldMapping field, List<Place> places, Fallback fallback) {

  /** A path, and whether an object or array there counts as the value. */
  @SuppressWarnings("ArrayRecordComponent")
  record Place(byte[] path, boolean takesContainers) {
    static Place any(String path) {
      return new Place(path.getBytes(UTF_8), true);
    }

    /** Shippers use names such as {@code log} and {@code host} for objects of metadata too. */
    static Place scalar(String path) {
      return new Place(path.getBytes(UTF_8), false);
    }
  }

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

  /** The column, of another name, that takes the value of a key out of {@code attributes}. */
  static Optional<String> columnOf(DocMapping mapping, String key) {
    byte[] path = key.getBytes(UTF_8);
    return of(mapping).stream()
        .filter(source -> source.places().stream().anyMatch(it -> Arrays.equals(it.path(), path)))
        .map(source -> source.field().name())
        .filter(name -> !name.equalsIgnoreCase(key))
        .findFirst();
  }

  Optional<String> filler() {
    return fallback instanceof Fallback.Text text
        ? Optional.of(text.value().toString())
        : Optional.empty();
  }

  boolean takesContainers(String key) {
    byte[] path = key.getBytes(UTF_8);
    return (field.type() == FieldType.TEXT || field.type() == FieldType.JSON)
        && places.stream().anyMatch(it -> it.takesContainers() && Arrays.equals(it.path(), path));
  }

  static Optional<FieldSource> of(DocMapping mapping, String column) {
    return of(mapping).stream().filter(source -> source.field().name().equals(column)).findFirst();
  }

  /** The sources of all the declared fields, in their order. */
  static List<FieldSource> of(DocMapping mapping) {
    boolean likeEvents = mapping.resemblesEvents();
    List<FieldSource> sources = new ArrayList<>();
    for (FieldMapping field : mapping.fieldMappings()) {
      if (field.name().equals(mapping.timestampField())) {
        List<Place> places = new ArrayList<>(List.of(declaredPlace(field)));
        places.add(mapping.prefersShipperTime() ? 0 : 1, Place.any(DocMapping.SHIPPER_TIME));
        if (likeEvents) {
          places.add(Place.scalar("timereported"));
        }
        sources.add(new FieldSource(field, places, new Fallback.None()));
      } else {
        sources.add(likeEvents && field.path() == null ? ofEventColumn(field) : declared(field));
      }
    }
    return sources;
  }

  private static FieldSource ofEventColumn(FieldMapping field) {
    return switch (field.name()) {
      case "raw" ->
          new FieldSource(
              field,
              List.of(
                  Place.any("message"),
                  Place.scalar("log"),
                  Place.any("body.text"),
                  Place.any("raw")),
              new Fallback.WholeDocument());
      case "host" ->
          tag(
              field,
              EventRows.DEFAULT_HOST,
              "host.name",
              "host",
              "host.hostname",
              "resource.attributes.host.name",
              "fromhost");
      case "source" ->
          tag(
              field,
              EventRows.DEFAULT_SOURCE,
              "service.name",
              "source",
              "resource.attributes.service.name");
      case "sourcetype" -> tag(field, EventRows.DEFAULT_SOURCETYPE, "sourcetype");
      case "index" -> tag(field, EventRows.DEFAULT_INDEX, "index");
      default -> declared(field);
    };
  }

  private static FieldSource tag(FieldMapping field, String fallback, String... paths) {
    return new FieldSource(
        field, Stream.of(paths).map(Place::scalar).toList(), new Fallback.Text(fallback));
  }

  private static FieldSource declared(FieldMapping field) {
    return new FieldSource(field, List.of(declaredPlace(field)), new Fallback.None());
  }

  private static Place declaredPlace(FieldMapping field) {
    return Place.any(field.key());
  }
}
