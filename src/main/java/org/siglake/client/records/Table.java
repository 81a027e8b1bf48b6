package org.siglake.client.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.MappingMode;

/** The columns of a file, and the mapping that would hold them. */
final class Table {
  /** Further keys are most likely data themselves, such as ids. They go to the attributes. */
  private static final int MAX_COLUMNS = 900;

  private final Map<Heading, Column> columns = new LinkedHashMap<>();
  private final RecordReader records;
  private final TimeOptions time;
  private final @Nullable NumberStyle givenStyle;
  private long rows;

  Table(RecordReader records, TimeOptions time, @Nullable NumberStyle givenStyle) {
    this.records = records;
    this.time = time;
    this.givenStyle = givenStyle;
    records.headings().forEach(this::column);
  }

  void add(Map<Heading, Cell> record) {
    rows++;
    record.forEach((heading, cell) -> column(heading).ifPresent(column -> column.add(cell)));
  }

  private Optional<Column> column(Heading heading) {
    return Optional.ofNullable(
        columns.size() < MAX_COLUMNS
            ? columns.computeIfAbsent(heading, key -> new Column(key, time))
            : columns.get(heading));
  }

  boolean isEmpty() {
    return rows == 0;
  }

  /** All but those with neither a heading nor a value, which a separator at a row's end makes. */
  List<Column> columns() {
    return columns.values().stream()
        .filter(column -> column.isFilled() || !column.heading().text().isEmpty())
        .toList();
  }

  Map<Heading, String> names(String timeKey) {
    return FieldNames.of(
        columns().stream().map(Column::heading).toList(),
        Set.copyOf(List.of(DocMapping.ATTRIBUTES, timeKey)));
  }

  /**
   * The style of a column's numbers: as the user said, or as the column or the others show.
   *
   * @throws IOException if nothing tells whether 1,234 is more than a thousand
   */
  NumberStyle styleOf(Column column) throws IOException {
    if (givenStyle != null) {
      return givenStyle;
    }
    Optional<NumberStyle> own = column.evidentStyle();
    Optional<String> twofold = column.twofoldNumber();
    if (own.isPresent() || twofold.isEmpty() || column.type(NumberStyle.POINT) == FieldType.TEXT) {
      return own.orElse(NumberStyle.POINT);
    }
    List<NumberStyle> others =
        columns.values().stream()
            .flatMap(other -> other.evidentStyle().stream())
            .distinct()
            .toList();
    if (others.size() == 1) {
      return others.get(0);
    }
    if (others.isEmpty() && !twofold.get().contains(",") && !records.suggestsDecimalComma()) {
      return NumberStyle.POINT;
    }
    throw new IOException(
        "%s in %s can be read in two ways. Give --decimal point or --decimal comma."
            .formatted(twofold.get(), column.heading()));
  }

  /** A field for each column but those of the time. Text with spaces is what is searched. */
  DocMapping mapping(RowTimes times) throws IOException {
    Map<Heading, String> names = names(DocMapping.TIMESTAMP);
    List<FieldMapping> fields = new ArrayList<>();
    List<String> searched = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    fields.add(FieldMapping.required(DocMapping.TIMESTAMP, FieldType.DATETIME));
    for (Column column : columns()) {
      String name = requireNonNull(names.get(column.heading()));
      if (times.uses(column) || name.equals(DocMapping.TIMESTAMP_NS)) {
        continue;
      }
      FieldType type = column.type(styleOf(column));
      String key = keyOf(column.heading(), name, DocMapping.TIMESTAMP);
      fields.add(new FieldMapping(name, type, null, false, key.equals(name) ? null : key));
      if (type == FieldType.TEXT) {
        texts.add(name);
        if (column.holdsPhrases()) {
          searched.add(name);
        }
      }
    }
    fields.add(FieldMapping.required(DocMapping.TIMESTAMP_NS, FieldType.LONG));
    return new DocMapping(
        MappingMode.DYNAMIC,
        DocMapping.TIMESTAMP,
        fields,
        List.of(),
        searched.isEmpty() ? texts : searched);
  }

  /** The heading itself where it can be a key, so that the next file finds its fields by it. */
  static String keyOf(Heading heading, String name, String timeKey) {
    return heading.position() == 0 && !heading.text().equals(timeKey) ? heading.text() : name;
  }
}
