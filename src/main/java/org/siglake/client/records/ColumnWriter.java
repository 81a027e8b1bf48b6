package org.siglake.client.records;

import com.google.common.collect.Streams;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.format.Occurrences;
import org.siglake.client.time.Timeline;
import org.siglake.mapping.FieldType;

/** Writes the cells of one column into documents, as the type of their field. Not thread-safe. */
final class ColumnWriter {
  private final Column column;
  private final String key;
  private final FieldType type;
  private final NumberStyle style;

  private final Timeline timeline;
  private final Occurrences misfits = new Occurrences();

  ColumnWriter(Column column, String key, FieldType type, NumberStyle style) {
    this.column = column;
    this.key = key;
    this.type = type;
    this.style = style;
    this.timeline = column.times().survey().timeline();
  }

  /** A value that does not convert goes as it is, and the server keeps it in {@code attributes}. */
  void write(long line, Cell cell, DocumentBuilder document) {
    String text = cell.text().strip();
    boolean converted =
        switch (type) {
          case LONG, DOUBLE ->
              writeNumber(
                  text, cell.kind() == Cell.Kind.UNTYPED ? style : NumberStyle.POINT, document);
          case BOOL -> writeBoolean(text, document);
          case DATETIME -> writeTime(text, document);
          case TEXT, JSON, BYTES -> {
            writeUnchanged(key, cell, document);
            yield true;
          }
        };
    if (!converted) {
      misfits.add(line);
      writeUnchanged(key, cell, document);
    }
  }

  static void writeUnchanged(String key, Cell cell, DocumentBuilder document) {
    if (cell.kind() == Cell.Kind.LITERAL) {
      document.putJson(key, cell.text());
    } else {
      document.put(key, cell.text());
    }
  }

  private boolean writeNumber(String text, NumberStyle written, DocumentBuilder document) {
    String number = written.toJson(text);
    boolean fits = number != null && (type == FieldType.DOUBLE || NumberSurvey.isLong(number));
    document.putJson(key, fits ? number : null);
    return fits;
  }

  private boolean writeBoolean(String text, DocumentBuilder document) {
    boolean fits = Column.isBoolean(text);
    document.putJson(key, fits ? text.toLowerCase(Locale.ROOT) : null);
    return fits;
  }

  private boolean writeTime(String text, DocumentBuilder document) {
    ColumnTimes times = column.times();
    Instant time = times.survey().lacksYear() ? null : times.read(text, timeline);
    document.put(key, time == null ? null : time.toString());
    return time != null;
  }

  Stream<String> notes() {
    boolean commas =
        style == NumberStyle.COMMA
            && (type == FieldType.LONG || type == FieldType.DOUBLE)
            && (column.evidentStyle().isPresent() || column.twofoldNumber().isPresent());
    return Streams.concat(
        type == FieldType.DATETIME ? timeline.notes().stream() : Stream.empty(),
        commas
            ? Stream.of("Read %s with a decimal comma.".formatted(column.heading()))
            : Stream.empty(),
        misfits.note(
            rows ->
                "%s is not a %s in %s. Such values are kept in attributes."
                    .formatted(column.heading(), type, rows)));
  }
}
