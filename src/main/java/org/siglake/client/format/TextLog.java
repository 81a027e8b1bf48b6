package org.siglake.client.format;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.client.format.Counts.count;

import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeFinder;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.Timeline;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.model.TimeText;
import org.siglake.tokenizer.Tokenizer;

/** Plain text: a line with a time starts a row, and the lines without one continue it. */
public final class TextLog implements LogFormat {
  /** A row that has grown to this size takes no more lines, so that memory stays bounded. */
  private static final int MAX_JOINED_CHARS = 1 << 20;

  private static final String LEVEL = "level";

  private final TextLayout layout;
  private final LevelFinder levels = new LevelFinder();
  private final Destination destination;
  private final Timeline timeline;
  private final boolean joinsLines;
  private final String sourcetype;
  private final String timeKey;
  private final String textKey;
  private final @Nullable String hostKey;
  private final @Nullable String sourceKey;
  private final @Nullable String sourcetypeKey;
  private final @Nullable String levelKey;

  private @Nullable Row row;

  /** The time of the nearest line that has one, for rows that have none. */
  private @Nullable LogTime nearestTime;

  private long joinedLines;
  private long borrowedTimes;
  private long untimedRows;

  /**
   * @throws IOException if the first lines show that the times or the text would be lost
   */
  public TextLog(List<Line> sample, TimeOptions time, Destination destination, Timeline timeline)
      throws IOException {
    if (!time.fields().isEmpty()) {
      throw new IOException(
          "It is plain text, which has no fields for --time-field. If it is a table, give --format csv.");
    }
    this.layout = new TextLayout(sample, new TimeFinder(time.pattern()));
    List<String> untimed =
        sample.stream().filter(line -> layout.timeOf(line) == null).map(Line::text).toList();
    TimeChecks.requireReadable(untimed, sample.size(), time);
    this.destination = destination;
    this.timeline = timeline;
    this.joinsLines = layout.joinsLines();
    this.sourcetype = layout.sourcetype();
    this.nearestTime = layout.firstTime();

    DocumentShape shape = destination.index().findOrCreate(eventsWithLevel());
    this.timeKey = shape.timeKey();
    this.textKey = shape.textKey();
    this.hostKey = shape.labelKey("host");
    this.sourceKey = shape.labelKey("source");
    this.sourcetypeKey = shape.labelKey("sourcetype");
    this.levelKey = shape.resemblesEvents() ? LEVEL : shape.labelKey(LEVEL);
    shape.requireFields(
        new HashSet<>(Arrays.asList(timeKey, textKey, hostKey, sourceKey, sourcetypeKey)));
    shape.requireText();
  }

  private static DocMapping eventsWithLevel() {
    DocMapping events = BuiltInTables.EVENTS.docMapping();
    FieldMapping level = FieldMapping.optionalText(LEVEL, Tokenizer.RAW);
    return new DocMapping(
        events.mode(),
        events.timestampField(),
        Stream.concat(events.fieldMappings().stream(), Stream.of(level)).toList(),
        Stream.concat(events.tagFields().stream(), Stream.of(LEVEL)).toList(),
        events.defaultSearchFields());
  }

  @Override
  public @Nullable LogTime timeOf(Line line) {
    return layout.timeOf(line);
  }

  @Override
  public void accept(Line line) {
    LogTime time = layout.timeOf(line);
    if (time != null) {
      finish();
      nearestTime = time;
      row =
          new Row(
              line, layout.hostOf(line, time), levels.find(line.text(), time.end()), joinsLines);
    } else if (row != null && row.tryJoin(line)) {
      joinedLines++;
    } else {
      // Lines above the first time are a banner, not the rest of anything.
      boolean continuesFullRow = row != null && row.open;
      finish();
      row = new Row(line, null, levels.find(line.text(), 0), continuesFullRow);
      borrowedTimes += nearestTime == null ? 0 : 1;
    }
  }

  @Override
  public void finish() {
    if (row == null) {
      return;
    }
    Row finished = row;
    row = null;
    try {
      String document =
          DocumentBuilder.create()
              .put(timeKey, TimeText.exact(instant()))
              .put(textKey, finished.text())
              .put(hostKey, requireNonNullElse(finished.host, "unknown"))
              .put(sourceKey, destination.source())
              .put(sourcetypeKey, sourcetype)
              .put(levelKey, finished.level)
              .build();
      destination.rows().send(finished.first.number(), document);
    } catch (DateTimeException e) {
      destination.rows().refuse(finished.first.number(), String.valueOf(e.getMessage()));
    }
  }

  private Instant instant() {
    // One nanosecond apart, so that the rows can be put back in their order.
    return nearestTime == null
        ? timeline.startOfImport().plusNanos(untimedRows++)
        : timeline.resolve(nearestTime);
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (joinedLines > 0) {
      notes.add("Joined %s without a time to the row above.".formatted(count(joinedLines, "line")));
    }
    if (borrowedTimes > 0) {
      notes.add(
          "Gave %s without a time that of a line nearby.".formatted(count(borrowedTimes, "row")));
    }
    if (untimedRows > 0) {
      notes.add(
          "Found no time in a known format, and gave %s the time of the import. Name the format with --time-format."
              .formatted(count(untimedRows, "row")));
    }
    return notes;
  }

  private static final class Row {
    private final Line first;
    private final @Nullable String host;
    private final @Nullable String level;
    private final boolean open;
    private final StringBuilder rest = new StringBuilder(0);

    Row(Line first, @Nullable String host, @Nullable String level, boolean open) {
      this.level = level;
      this.first = first;
      this.host = host;
      this.open = open;
    }

    boolean tryJoin(Line line) {
      int length = first.text().length() + rest.length() + line.text().length();
      boolean fits = open && length < MAX_JOINED_CHARS;
      if (fits) {
        rest.append('\n').append(line.text());
      }
      return fits;
    }

    String text() {
      return rest.isEmpty() ? first.text() : first.text() + rest;
    }
  }
}
