package org.siglake.logql.scan;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.logql.text.LabelNames.LEVEL;
import static org.siglake.logql.text.LabelNames.SERVICE;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.siglake.json.PathCounts;
import org.siglake.json.PathType;
import org.siglake.logql.PushedRows;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.text.LabelNames;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.sql.LogTable;

/**
 * Which label each column and attribute of a table gives. Where several give the same one, the
 * first with a value counts: columns, then attributes by their paths, then the level. Not
 * thread-safe.
 */
final class TableLabels {
  private static final String TABLE = "table";
  private static final String MARK = PushedRows.METADATA + ".";
  private static final Place DETECTED_LEVEL =
      new Place(LevelDetector.COLUMN, true, LEVEL, false, "", true);

  private final LogTable table;
  private final boolean pushed;
  private final List<Place> columns = new ArrayList<>();
  private final Set<String> reserved = new HashSet<>();
  private final ListMultimap<String, Place> listed = ArrayListMultimap.create();

  TableLabels(LogTable table) {
    this.table = table;
    this.pushed =
        table.outline().id().equals(PushedRows.INDEX) && table.mapping().resemblesEvents();
    serviceColumn().ifPresent(field -> addColumn(field, SERVICE, true));
    if (!pushed) {
      reserved.addAll(List.of(SERVICE, TABLE, LEVEL));
      addOtherColumns();
    }
    columns.forEach(column -> listed.put(column.label(), column));
    Set<String> paths = new TreeSet<>(table.outline().paths().keySet());
    paths.removeIf(path -> !isOfStream(path) && typesAt(path).equals(List.of(PathType.OBJECT)));
    if (!table.outline().complete() && !pushed) {
      paths.addAll(StreamKeys.LABELS.keySet());
    }
    paths.forEach(path -> attribute(path).ifPresent(place -> listed.put(place.label(), place)));
    listed.put(LEVEL, DETECTED_LEVEL);
  }

  LogTable table() {
    return table;
  }

  boolean isPushed() {
    return pushed;
  }

  /** The labels that a row has when no place gives them. */
  Map<String, String> defaults() {
    return pushed
        ? Map.of(SERVICE, PushedRows.UNKNOWN_SERVICE)
        : Map.of(SERVICE, PushedRows.UNKNOWN_SERVICE, TABLE, table.id());
  }

  List<Place> columns() {
    return Stream.concat(columns.stream(), Stream.of(DETECTED_LEVEL)).toList();
  }

  /** The names of the streams' labels, as far as metadata has them. */
  Set<String> streamLabels() {
    Set<String> names = new TreeSet<>(defaults().keySet());
    listed.values().stream()
        .filter(
            place ->
                place.ofStream()
                    && (place.isColumn() || rowsAt(place.key()) > rowsAt(MARK + place.key())))
        .forEach(place -> names.add(place.label()));
    return names;
  }

  /** Whether a stream may have a label besides the {@link #streamLabels}. */
  boolean hasUnlistedStreamLabels() {
    return !table.outline().complete();
  }

  /** Where a stream's label of this name can be. */
  List<Place> streamPlaces(String label) {
    if (pushed && !label.equals(SERVICE) && !table.outline().complete()) {
      return attribute(label).filter(Place::ofStream).stream().toList();
    }
    return listed.get(label).stream().filter(Place::ofStream).toList();
  }

  /** Where any label of this name can be, or nothing if only all the attributes can tell. */
  Optional<List<Place>> places(String label) {
    List<Place> places = listed.get(label);
    boolean known =
        table.outline().complete()
            || label.equals(SERVICE)
            || (!pushed && reserved.contains(label));
    boolean plain =
        places.stream()
            .allMatch(
                it ->
                    it.isColumn() || it.ofStream() || !typesAt(it.key()).contains(PathType.OBJECT));
    return known && plain ? Optional.of(places) : Optional.empty();
  }

  /** The attribute that a pushed row has if its value at a place is metadata. */
  Optional<Place> markOf(Place place) {
    boolean possible =
        pushed
            && !place.isColumn()
            && (!table.outline().complete() || rowsAt(MARK + place.key()) > 0);
    return possible
        ? Optional.of(Place.ofAttribute(MARK + place.key(), "", false))
        : Optional.empty();
  }

  /** Whether an attribute gives a label even if it is an object. */
  boolean isOfStream(String path) {
    return pushed
        ? LabelNames.isValid(path) && !path.equals(LEVEL)
        : StreamKeys.LABELS.containsKey(path);
  }

  /** Gives an entry the labels of a row, of which some columns and attributes are known. */
  Entry label(Entry entry, Map<String, String> row, SortedMap<String, String> attributes) {
    columns.forEach(
        column -> store(entry, column, row.getOrDefault(column.key(), ""), column.ofStream()));
    defaults().forEach((name, value) -> entry.store(name, value, true));
    attributes.forEach(
        (path, value) ->
            attribute(path)
                .ifPresent(
                    place ->
                        store(
                            entry,
                            place,
                            value,
                            place.ofStream() && !(pushed && attributes.containsKey(MARK + path)))));
    store(entry, DETECTED_LEVEL, row.getOrDefault(DETECTED_LEVEL.key(), ""), false);
    return entry;
  }

  private static void store(Entry entry, Place place, String value, boolean ofStream) {
    if (place.isValue(value)) {
      entry.store(place.label(), value, ofStream);
    }
  }

  private Optional<Place> attribute(String path) {
    String name =
        pushed
            ? LabelNames.of(path)
            : requireNonNullElse(StreamKeys.LABELS.get(path), LabelNames.of(path));
    // The column has the service.
    if (name.isEmpty()
        || (pushed ? path.startsWith(MARK) || name.equals(SERVICE) : path.equals("service.name"))) {
      return Optional.empty();
    }
    boolean taken = LabelNames.isError(name) || (reserved.contains(name) && !isOfStream(path));
    return Optional.of(
        Place.ofAttribute(path, taken ? name + LabelNames.EXTRACTED : name, isOfStream(path)));
  }

  private Optional<FieldMapping> serviceColumn() {
    DocMapping mapping = table.mapping();
    return (mapping.resemblesEvents() ? Stream.of("source") : PushedRows.SERVICE_LABELS.stream())
        .flatMap(name -> mapping.field(name).stream())
        .filter(field -> field.type() == FieldType.TEXT)
        .findFirst();
  }

  private void addOtherColumns() {
    DocMapping mapping = table.mapping();
    Set<String> shownOtherwise = new HashSet<>(mapping.sortColumns());
    shownOtherwise.addAll(
        List.of(table.lineColumn(), LEVEL, mapping.resemblesEvents() ? "source" : SERVICE));
    for (FieldMapping field : mapping.fieldMappings()) {
      if (!shownOtherwise.contains(field.name())) {
        String name = LabelNames.of(field.name());
        boolean ofStream =
            field.type() == FieldType.TEXT && mapping.tagFields().contains(field.name());
        addColumn(
            field,
            name.equals(TABLE) || LabelNames.isError(name) ? name + LabelNames.EXTRACTED : name,
            ofStream);
      }
    }
    columns.forEach(column -> reserved.add(column.label()));
    if (mapping.resemblesEvents()) {
      // As Loki names it in rows that came by OTLP.
      mapping.field("host").ifPresent(host -> addColumn(host, "host_name", false));
    }
  }

  private void addColumn(FieldMapping field, String label, boolean ofStream) {
    String filler = table.mapping().filler(field.name()).orElse("");
    columns.add(
        new Place(
            field.name(),
            true,
            label,
            ofStream,
            pushed ? "" : filler,
            field.type() == FieldType.TEXT));
  }

  private List<PathType> typesAt(String path) {
    PathCounts.Count count = table.outline().paths().get(path);
    return count == null ? List.of() : count.types();
  }

  private long rowsAt(String path) {
    PathCounts.Count count = table.outline().paths().get(path);
    return count == null ? 0 : count.rows();
  }
}
