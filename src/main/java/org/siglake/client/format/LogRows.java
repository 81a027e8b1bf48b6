package org.siglake.client.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static org.siglake.client.format.Counts.count;

import com.google.common.collect.Streams;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeSurvey;
import org.siglake.client.time.Timeline;

/** Makes a row of each JSON object of a log, and one of each entry of its text. Not thread-safe. */
final class LogRows {
  private static final int MAX_STREAMS = 256;

  private final JsonRows json;
  private final TextRows text;
  private final boolean mostlyJson;
  private final Destination destination;
  private final Timeline timeline;
  private final Map<String, Entry> open = new LinkedHashMap<>();
  private final Occurrences untimedObjects = new Occurrences();
  private final Occurrences untimedEntries = new Occurrences();
  private final Occurrences borrowing = new Occurrences();
  private long joined;

  /** The time of the nearest line that has one, for rows that have none. */
  private @Nullable Instant nearest;

  LogRows(JsonRows json, TextRows text, boolean mostlyJson, Destination to, TimeSurvey times) {
    this.json = json;
    this.text = text;
    this.mostlyJson = mostlyJson;
    this.destination = to;
    this.timeline = times.timeline();
    this.nearest = times.first().orElse(null);
  }

  void accept(LineParser.Parsed parsed) {
    Line line = parsed.line();
    boolean stray = line.fault() == null && parsed.object() == null && mostlyJson;
    String fault = stray ? text.misfit().orElse(null) : line.fault();
    LogTime time = parsed.time();
    try {
      if (fault == null) {
        add(parsed, time != null && timeline.reads(time) ? timeline.resolve(time) : null);
        return;
      }
    } catch (DateTimeException e) {
      fault = String.valueOf(e.getMessage());
    }
    end(line.envelope().stream());
    destination.rows().refuse(line.number(), fault);
  }

  private void add(LineParser.Parsed parsed, @Nullable Instant time) {
    Line line = parsed.line();
    Entry above = open.get(line.envelope().stream());
    nearest = time == null ? nearest : time;
    if (above != null && !(mostlyJson && parsed.object() != null) && above.join(parsed, time)) {
      joined++;
      return;
    }
    end(line.envelope().stream());
    if (open.size() >= MAX_STREAMS) {
      finish();
    }
    if (parsed.object() == null) {
      open.put(line.envelope().stream(), new Entry(parsed, time, nearest, above));
      return;
    }
    Instant given = time != null || mostlyJson ? time : standIn(line, nearest);
    if (given == null) {
      untimedObjects.add(line.number());
    }
    String document = json.document(parsed.object(), line.envelope(), given, source(line));
    destination.rows().send(line.number(), document);
  }

  /** Sends the entries that were still waiting for more lines. */
  void finish() {
    List.copyOf(open.keySet()).forEach(this::end);
  }

  private void end(String stream) {
    Entry entry = open.remove(stream);
    if (entry != null) {
      Line first = entry.first();
      Instant time = entry.timeOr(nearby -> standIn(first, nearby));
      destination.rows().send(first.number(), text.document(entry, time, source(first)));
    }
  }

  private Instant standIn(Line line, @Nullable Instant nearby) {
    (nearby == null ? untimedEntries : borrowing).add(line.number());
    return requireNonNullElseGet(nearby, timeline::standIn);
  }

  private String source(Line line) {
    return requireNonNullElse(line.envelope().service(), destination.source());
  }

  /** What the user should know about the way the lines became rows. */
  Stream<String> notes() {
    return Streams.concat(
        joined == 0
            ? Stream.empty()
            : Stream.of("Joined %s to the row above.".formatted(count(joined, "line"))),
        borrowing.note(
            "Gave the time of a line nearby to %s. If they have their own, name its --time-format."
                ::formatted),
        untimedEntries.note(
            "Found no time in a known format in %s. Such rows get the time of the import. Name the format with --time-format."
                ::formatted),
        untimedObjects.note(
            "Found no time in %s. Such rows get the time of their arrival. Name its place with --time-field."
                ::formatted),
        timeline.notes().stream());
  }
}
