package org.siglake.client.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.Destination;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.format.DocumentShape;
import org.siglake.client.format.FileLabels;
import org.siglake.client.input.Input;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.model.TimeText;

/**
 * Sends the records of one file. It reads the file once to learn its columns, so that every fault
 * and every doubt shows before the first row is sent. Not thread-safe.
 */
public final class RecordImport {
  private final Input input;
  private final RecordReader records;
  private final TimeOptions time;
  private final RecordOptions options;

  private final Map<Heading, ColumnWriter> writers = new LinkedHashMap<>();

  /** The columns of the time that are sent only where they are no time. */
  private final Set<Heading> spent = new HashSet<>();

  /** The keys that go to a field of another name, and are sent under their own as well. */
  private final Set<Heading> renamed = new HashSet<>();

  private final Set<String> notes = new LinkedHashSet<>();

  public RecordImport(Input input, RecordReader records, TimeOptions time, RecordOptions options) {
    this.input = input;
    this.records = records;
    this.time = time;
    this.options = options;
  }

  /** Returns what the user should know about the way the records became rows. */
  public List<String> send(Destination destination) throws IOException {
    Table table = new Table(records, time, options.numbers());
    notes.addAll(read((line, record) -> table.add(record)));
    if (table.isEmpty()) {
      return List.copyOf(notes);
    }
    Optional<DocumentShape> existing = destination.index().find();
    RowTimes times =
        rowTimes(
            table,
            existing.map(DocumentShape::timeKey).orElse(DocMapping.TIMESTAMP),
            existing.filter(DocumentShape::prefersShipperTime).isPresent());
    DocumentShape shape =
        existing.isPresent()
            ? existing.get()
            : destination.index().findOrCreate(table.mapping(times));
    bind(table, times, shape);
    FileLabels labels = new FileLabels(records.sourcetype());
    read(
        (line, record) -> {
          String row = document(line, record, times, shape.timeKey());
          row = shape.resemblesEvents() ? labels.add(row, destination.source()) : row;
          destination.rows().send(line, row);
        });
    times.notes().forEach(notes::add);
    writers.values().stream().flatMap(ColumnWriter::notes).forEach(notes::add);
    return List.copyOf(notes);
  }

  private List<String> read(RecordReader.Visitor visitor) throws IOException {
    return records.read(input.text(), visitor);
  }

  private RowTimes rowTimes(Table table, String timeKey, boolean prefersShipperTime)
      throws IOException {
    TimeColumns candidates = new TimeColumns(table.columns());
    List<Column> columns =
        time.fields().isEmpty() && !options.untimed()
            ? candidates.find(prefersShipperTime ? DocMapping.SHIPPER_TIME : timeKey)
            : candidates.named(time.fields(), table.names(timeKey));
    if (columns.isEmpty() && time.pattern() != null) {
      throw new IOException(
          "No column has times in the --time-format \"%s\". Name the columns with --time-field."
              .formatted(time.pattern()));
    }
    ColumnTimes survey = columns.size() == 1 ? columns.get(0).times() : new ColumnTimes(time);
    if (columns.size() > 1) {
      read((line, record) -> survey.add(RowTimes.textOf(columns, record)));
    }
    return new RowTimes(columns, survey);
  }

  private void bind(Table table, RowTimes times, DocumentShape shape) throws IOException {
    Map<Heading, String> names = table.names(shape.timeKey());
    Map<Heading, FieldMapping> fields = fieldsOf(table.columns(), names, shape);
    Set<@Nullable String> keys = new HashSet<>(Set.of(shape.timeKey()));
    List<Column> undeclared = new ArrayList<>();
    for (Column column : table.columns()) {
      Heading heading = column.heading();
      String name = requireNonNull(names.get(heading));
      FieldMapping field = fields.get(heading);
      // A heading such as "Log" is a text's key in all but its spelling.
      boolean respelt =
          !shape.readsTextFrom(heading.text()) && shape.readsTextFrom(name) && shape.isAlias(name);
      boolean text = respelt || shape.readsTextFrom(heading.text());
      boolean onlyTime = field == null && times.uses(column);
      boolean verbatim = text || onlyTime || (field != null && field.type() == FieldType.TEXT);
      NumberStyle style = verbatim ? NumberStyle.POINT : table.styleOf(column);
      FieldType type =
          verbatim ? FieldType.TEXT : field == null ? column.type(style) : field.type();
      // Under its own heading, such a column would beat the time that was chosen here.
      boolean rival = shape.prefersShipperTime() && heading.text().equals(DocMapping.SHIPPER_TIME);
      String key =
          field != null
              ? field.key()
              : respelt || rival ? name : Table.keyOf(heading, name, shape.timeKey());
      keys.add(key);
      writers.put(heading, new ColumnWriter(column, key, type, style));
      if (onlyTime && !(key.equals(heading.text()) && staysAnAttribute(heading, shape))) {
        spent.add(heading);
      } else if (field == null && !onlyTime && !text && !shape.isAlias(key)) {
        undeclared.add(column);
      } else if (field != null
          && !key.equalsIgnoreCase(heading.text())
          && staysAnAttribute(heading, shape)) {
        renamed.add(heading);
      }
    }
    if (shape.missingField(keys).isPresent()) {
      throw new IOException(shape.missingField(keys).get());
    }
    if (!undeclared.isEmpty()) {
      notes.add(
          "The index has no field for %s. %s"
              .formatted(TimeColumns.list(undeclared), shape.fateOfUndeclared()));
    }
  }

  /**
   * Whether a value that goes to a column of another name is sent under its own as well. People
   * search by the keys of their JSON, whereas the headings of CSV are titles for columns.
   */
  private boolean staysAnAttribute(Heading heading, DocumentShape shape) {
    return records instanceof JsonRecords
        && shape.keepsUndeclared()
        && heading.position() == 0
        && !heading.text().equals(shape.timeKey())
        && !shape.isAlias(heading.text());
  }

  /** Gives each field to one column: that with its very key, or else that with its name. */
  private static Map<Heading, FieldMapping> fieldsOf(
      List<Column> columns, Map<Heading, String> names, DocumentShape shape) {
    List<BiPredicate<Heading, FieldMapping>> matches =
        List.of(
            (heading, field) -> heading.position() == 0 && field.key().equals(heading.text()),
            (heading, field) -> field.name().equalsIgnoreCase(names.get(heading)));
    List<FieldMapping> free = new ArrayList<>(shape.fieldsButTime());
    Map<Heading, FieldMapping> fields = new HashMap<>();
    for (BiPredicate<Heading, FieldMapping> match : matches) {
      for (Column column : columns) {
        fields.computeIfAbsent(
            column.heading(),
            heading ->
                free.stream().filter(field -> match.test(heading, field)).findFirst().orElse(null));
        free.remove(fields.get(column.heading()));
      }
    }
    return fields;
  }

  private String document(long line, Map<Heading, Cell> record, RowTimes times, String timeKey) {
    Instant own = times.read(record);
    DocumentBuilder document = DocumentBuilder.create();
    document.put(timeKey, TimeText.exact(own == null ? times.standIn(line) : own));
    record.forEach(
        (heading, cell) -> {
          ColumnWriter writer = writers.get(heading);
          if (writer == null) {
            ColumnWriter.writeUnchanged(
                Table.keyOf(heading, heading.text() + "_" + heading.position(), timeKey),
                cell,
                document);
          } else if (own == null || !spent.contains(heading)) {
            writer.write(line, cell, document);
          }
          if (renamed.contains(heading)) {
            ColumnWriter.writeUnchanged(heading.text(), cell, document);
          }
        });
    return document.build();
  }
}
