package org.siglake.logql.scan;

import static org.siglake.logql.text.LabelNames.LEVEL;
import static org.siglake.logql.text.LabelNames.SERVICE;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.siglake.json.PathCounts;
import org.siglake.json.PathType;
import org.siglake.logql.pipeline.Entry;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.sql.LogTable;

/**
 * Which label each column and attribute of a table gives. Where several give the same one, the
 * first with a value counts: columns, then attributes by their paths, then the level.
 */
final class TableLabels {
  private static final LabelSource DETECTED_LEVEL =
      LabelSource.ofText(LevelDetector.COLUMN, LEVEL, false);

  private final LogTable table;
  private final LabelScheme scheme;
  private final ListMultimap<String, LabelSource> listed = ArrayListMultimap.create();

  TableLabels(LogTable table) {
    this.table = table;
    this.scheme = PushedLabels.fits(table) ? new PushedLabels() : new MappedLabels(table);
    scheme.columns().forEach(column -> listed.put(column.label(), column));
    Set<String> paths = new TreeSet<>(table.outline().paths().keySet());
    paths.removeIf(path -> !isOfStream(path) && typesAt(path).equals(List.of(PathType.OBJECT)));
    if (!isComplete()) {
      scheme.streamPaths().ifPresent(paths::addAll);
    }
    paths.forEach(
        path -> scheme.attribute(path).ifPresent(source -> listed.put(source.label(), source)));
    listed.put(LEVEL, DETECTED_LEVEL);
  }

  LogTable table() {
    return table;
  }

  /** The labels that a row has when nothing else gives them. */
  Map<String, String> defaults() {
    return scheme.defaults();
  }

  List<LabelSource> columns() {
    return Stream.concat(scheme.columns().stream(), Stream.of(DETECTED_LEVEL)).toList();
  }

  /** The labels of streams that metadata is sure of. */
  Set<String> certainStreamLabels() {
    Set<String> names = new TreeSet<>(defaults().keySet());
    listed.values().stream()
        .filter(
            source ->
                source.ofStream()
                    && !source.isColumn()
                    && rowsAt(source.key())
                        > scheme.markOf(source.key()).map(this::rowsAt).orElse(0L))
        .forEach(source -> names.add(source.label()));
    return names;
  }

  /** The names that a stream's labels can have, or nothing if only all the attributes can tell. */
  Optional<Set<String>> possibleStreamLabels() {
    Set<String> names = certainStreamLabels();
    listed.values().stream()
        .filter(it -> it.ofStream() && (it.isColumn() || !isComplete()))
        .forEach(source -> names.add(source.label()));
    return isComplete() || scheme.streamPaths().isPresent() ? Optional.of(names) : Optional.empty();
  }

  /** Where a stream's label of this name can be. */
  List<LabelSource> streamSources(String label) {
    Stream<LabelSource> unlisted =
        isComplete()
            ? Stream.of()
            : scheme.attribute(label).filter(source -> source.label().equals(label)).stream();
    return Stream.concat(listed.get(label).stream(), unlisted)
        .filter(LabelSource::ofStream)
        .distinct()
        .toList();
  }

  /** Where any label of this name can be, or nothing if only all the attributes can tell. */
  Optional<List<LabelSource>> sources(String label) {
    List<LabelSource> sources = listed.get(label);
    boolean plain =
        sources.stream()
            .allMatch(
                it ->
                    it.isColumn() || it.ofStream() || !typesAt(it.key()).contains(PathType.OBJECT));
    return plain && (isComplete() || label.equals(SERVICE) || scheme.isReserved(label))
        ? Optional.of(sources)
        : Optional.empty();
  }

  /** The attribute that a row has if its value from a source is metadata after all. */
  Optional<LabelSource> markOf(LabelSource source) {
    return scheme
        .markOf(source.key())
        .filter(mark -> !source.isColumn() && (!isComplete() || rowsAt(mark) > 0))
        .map(mark -> LabelSource.ofAttribute(mark, "", false));
  }

  /** Such an attribute gives one label even if it is an object. */
  boolean isOfStream(String path) {
    return scheme.attribute(path).filter(LabelSource::ofStream).isPresent();
  }

  /** Gives an entry the labels of a row, of which some columns and attributes are known. */
  Entry label(Entry entry, Map<String, String> row, NavigableMap<String, String> attributes) {
    scheme
        .columns()
        .forEach(
            column -> add(entry, column, row.getOrDefault(column.key(), ""), column.ofStream()));
    defaults().forEach((name, value) -> entry.store(name, value, true));
    attributes.forEach(
        (path, value) ->
            scheme
                .attribute(path)
                .ifPresent(
                    source ->
                        add(
                            entry,
                            source,
                            value,
                            source.ofStream()
                                && scheme.markOf(path).filter(attributes::containsKey).isEmpty())));
    add(entry, DETECTED_LEVEL, row.getOrDefault(DETECTED_LEVEL.key(), ""), false);
    return entry;
  }

  private static void add(Entry entry, LabelSource source, String value, boolean ofStream) {
    if (source.isValue(value)) {
      entry.store(source.label(), value, ofStream);
    }
  }

  private boolean isComplete() {
    return table.outline().complete();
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
