package org.siglake.logql.scan;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.logql.text.LabelNames.LEVEL;
import static org.siglake.logql.text.LabelNames.SERVICE;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.siglake.logql.PushedRows;
import org.siglake.logql.text.LabelNames;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.sql.LogTable;

/** The labels of rows that came without any: their table, its tags, and the {@link StreamKeys}. */
final class MappedLabels implements LabelScheme {
  private static final String TABLE = "table";
  private static final List<String> SERVICE_COLUMNS =
      List.of(SERVICE, "service", "app", "application");

  private final DocMapping mapping;
  private final Map<String, String> defaults;
  private final List<LabelSource> columns = new ArrayList<>();
  private final Set<String> reserved = new HashSet<>(List.of(SERVICE, TABLE, LEVEL));

  MappedLabels(LogTable table) {
    this.mapping = table.mapping();
    this.defaults = Map.of(SERVICE, PushedRows.UNKNOWN_SERVICE, TABLE, table.id());
    boolean ofEvents = mapping.resemblesEvents();
    (ofEvents ? Stream.of("source") : SERVICE_COLUMNS.stream())
        .flatMap(name -> mapping.field(name).stream())
        .filter(field -> field.type() == FieldType.TEXT)
        .findFirst()
        .ifPresent(field -> addColumn(field, SERVICE, true));
    Set<String> shownOtherwise = new HashSet<>(mapping.sortColumns());
    shownOtherwise.addAll(List.of(table.lineColumn(), LEVEL, ofEvents ? "source" : SERVICE));
    for (FieldMapping field : mapping.fieldMappings()) {
      if (!shownOtherwise.contains(field.name())) {
        String name = LabelNames.of(field.name());
        boolean isTag =
            field.type() == FieldType.TEXT && mapping.tagFields().contains(field.name());
        addColumn(
            field,
            name.equals(TABLE) || LabelNames.isError(name) ? name + LabelNames.EXTRACTED : name,
            isTag);
      }
    }
    columns.stream()
        .map(LabelSource::label)
        .filter(label -> !StreamKeys.LABELS.containsKey(label))
        .forEach(reserved::add);
    // As Loki names it in rows that came by OTLP.
    mapping
        .field("host")
        .filter(host -> ofEvents)
        .ifPresent(host -> addColumn(host, "host_name", false));
  }

  @Override
  public Map<String, String> defaults() {
    return defaults;
  }

  @Override
  public List<LabelSource> columns() {
    return columns;
  }

  @Override
  public Optional<LabelSource> attribute(String path) {
    String ofStream = StreamKeys.LABELS.get(path);
    String name = requireNonNullElse(ofStream, LabelNames.of(path));
    // A column has the service.
    return name.isEmpty() || path.equals("service.name")
        ? Optional.empty()
        : Optional.of(
            LabelSource.ofAttribute(
                path,
                isReserved(name) || LabelNames.isError(name) ? name + LabelNames.EXTRACTED : name,
                ofStream != null));
  }

  @Override
  public Optional<Set<String>> streamPaths() {
    return Optional.of(StreamKeys.LABELS.keySet());
  }

  @Override
  public boolean isReserved(String label) {
    return reserved.contains(label);
  }

  @Override
  public Optional<String> markOf(String path) {
    return Optional.empty();
  }

  private void addColumn(FieldMapping field, String label, boolean ofStream) {
    columns.add(
        new LabelSource(
            field.name(),
            true,
            label,
            ofStream,
            mapping.filler(field.name()).orElse(""),
            field.type() == FieldType.TEXT));
  }
}
