package org.siglake.logql.scan;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.text.LabelNames;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.tree.SelectBuilder;

/** Selects what a demand needs of a table's rows, and makes entries of them. Not thread-safe. */
final class Projection {
  private final TableLabels labels;
  private final List<Place> places;
  private final boolean allAttributes;
  private final JsonObject json = new JsonObject();
  private final ByteBuilder text = new ByteBuilder();

  private Projection(TableLabels labels, Collection<Place> places, boolean allAttributes) {
    this.labels = labels;
    Set<List<Object>> seen = new HashSet<>();
    this.places =
        places.stream().filter(place -> seen.add(List.of(place.key(), place.isColumn()))).toList();
    this.allAttributes = allAttributes;
  }

  static Projection of(TableLabels labels, Demand demand) {
    List<Optional<List<Place>>> places =
        demand.labels().stream()
            .sorted()
            .flatMap(label -> Stream.of(label, LabelNames.original(label)))
            .filter(label -> !LabelNames.isError(label))
            .map(labels::places)
            .toList();
    return demand.allLabels() || places.contains(Optional.empty())
        ? new Projection(labels, labels.columns(), true)
        : marked(labels, places.stream().flatMap(known -> known.orElseThrow().stream()));
  }

  /** Of some labels of the stream. Its entries may have others, in part. */
  static Projection ofStream(TableLabels labels, Collection<String> names) {
    return marked(labels, names.stream().flatMap(name -> labels.streamPlaces(name).stream()));
  }

  private static Projection marked(TableLabels labels, Stream<Place> places) {
    return new Projection(
        labels,
        places
            .flatMap(place -> Stream.concat(Stream.of(place), labels.markOf(place).stream()))
            .toList(),
        false);
  }

  int width() {
    return places.size() + (allAttributes ? 1 : 0);
  }

  boolean hasAllAttributes() {
    return allAttributes;
  }

  /** The values that {@link #entry} takes from the start of a row. */
  List<SqlNode> values() {
    List<SqlNode> values = new ArrayList<>(Lists.transform(places, Place::sql));
    if (allAttributes) {
      values.add(SelectBuilder.name(DocMapping.ATTRIBUTES));
    }
    return values;
  }

  Entry entry(long nanos, String line, List<@Nullable Object> row) {
    Map<String, String> columns = new HashMap<>();
    SortedMap<String, String> attributes = new TreeMap<>();
    for (int i = 0; i < places.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        (places.get(i).isColumn() ? columns : attributes)
            .put(places.get(i).key(), value.toString());
      }
    }
    if (allAttributes && row.get(places.size()) instanceof String object) {
      json.parse(new ByteBuilder().append(object));
      flatten(json.root(), "", attributes);
    }
    return labels.label(new Entry(nanos, line), columns, attributes);
  }

  /** Of a row that has all its columns by name. */
  Entry entry(long nanos, Map<String, @Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>();
    places.forEach(place -> values.add(row.get(place.key())));
    values.add(row.get(DocMapping.ATTRIBUTES));
    return entry(nanos, Objects.toString(row.get(labels.table().lineColumn()), ""), values);
  }

  private void flatten(int object, String prefix, Map<String, String> attributes) {
    for (int member = json.first(object); member != JsonObject.ABSENT; member = json.next(member)) {
      String path = prefix + json.name(member);
      if (json.isObject(member) && !labels.isOfStream(path)) {
        flatten(member, path + ".", attributes);
      } else if (!json.isNull(member)) {
        json.text(member, text);
        attributes.putIfAbsent(path, text.toString());
      }
    }
  }
}
