package org.siglake.logql.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.AttributeReader;
import org.siglake.json.JsonObject;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.text.LabelNames;
import org.siglake.logql.text.Quantity;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.tree.SelectBuilder;

/** Selects what a demand needs of a table's rows, and makes entries of them. Not thread-safe. */
final class Projection {
  private final TableLabels labels;
  private final List<LabelSource> sources;
  private final boolean allAttributes;
  private final JsonObject json = new JsonObject();
  private final ByteBuilder document = new ByteBuilder();
  private final ByteBuilder text = new ByteBuilder();

  private Projection(TableLabels labels, Collection<LabelSource> sources, boolean allAttributes) {
    this.labels = labels;
    Set<List<Object>> seen = new HashSet<>();
    this.sources =
        sources.stream()
            .filter(source -> seen.add(List.of(source.key(), source.isColumn())))
            .toList();
    this.allAttributes = allAttributes;
  }

  static Projection of(TableLabels labels, Demand demand) {
    List<Optional<List<LabelSource>>> sources =
        demand.labels().stream()
            .sorted()
            .flatMap(label -> Stream.of(label, LabelNames.original(label)))
            .filter(label -> !LabelNames.isError(label))
            .map(labels::sources)
            .toList();
    return demand.allLabels() || sources.contains(Optional.empty())
        ? new Projection(labels, labels.columns(), true)
        : marked(labels, sources.stream().flatMap(known -> known.orElseThrow().stream()));
  }

  /** Of some labels of the stream. Its entries may have others, in part. */
  static Projection ofStream(TableLabels labels, Collection<String> names) {
    return marked(labels, names.stream().flatMap(name -> labels.streamSources(name).stream()));
  }

  private static Projection marked(TableLabels labels, Stream<LabelSource> sources) {
    return new Projection(
        labels,
        sources
            .flatMap(source -> Stream.concat(Stream.of(source), labels.markOf(source).stream()))
            .toList(),
        false);
  }

  int width() {
    return sources.size() + (allAttributes ? 1 : 0);
  }

  boolean hasAllAttributes() {
    return allAttributes;
  }

  /** The values that {@link #entry} takes from the start of a row. */
  List<SqlNode> values() {
    List<SqlNode> values = new ArrayList<>(Lists.transform(sources, LabelSource::sql));
    if (allAttributes) {
      values.add(SelectBuilder.name(DocMapping.ATTRIBUTES));
    }
    return values;
  }

  Entry entry(long nanos, String line, List<@Nullable Object> row) {
    Map<String, String> columns = new HashMap<>();
    NavigableMap<String, String> attributes = new TreeMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        (sources.get(i).isColumn() ? columns : attributes)
            .put(
                sources.get(i).key(),
                value instanceof Double number ? Quantity.print(number) : value.toString());
      }
    }
    if (allAttributes && row.get(sources.size()) instanceof String object) {
      json.parse(document.clear().append(object));
      flatten(json.root(), "", attributes);
    }
    return labels.label(new Entry(nanos, line), columns, attributes);
  }

  /** Of a row that has all its columns by name. */
  Entry entry(long nanos, Map<String, @Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>();
    sources.forEach(source -> values.add(row.get(source.key())));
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
        attributes.merge(path, text.toString(), (first, second) -> asSqlReads(path));
      }
    }
  }

  /** For a path that is there both nested and with dots in a key. */
  private String asSqlReads(String path) {
    AttributeReader reader = new AttributeReader();
    reader.parse(document.array(), 0);
    reader.read(path.getBytes(UTF_8), text);
    return text.toString();
  }
}
