package org.siglake.client.format;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimeSurvey;
import org.siglake.mapping.BuiltInTables;

/**
 * Sends the lines of one log. It reads them once for their times, so that every doubt about those
 * shows before the first row is sent.
 *
 * @param format null if each line is to be taken for what it looks like
 */
public record LogImport(
    IOSupplier<LineSource> log, @Nullable FileFormat format, TimeOptions options) {
  private static final int QUOTED_CHARS = 60;

  public static boolean isMostlyJson(List<Line> sample) {
    return LineParser.isMostlyJson(sample);
  }

  /** The lines before any damage go in, and then it throws. An empty file creates no index. */
  public void send(Destination destination, Consumer<String> notes) throws IOException {
    List<Line> sample = log.get().sample();
    if (sample.isEmpty()) {
      return;
    }
    DocumentShape shape =
        destination.index().find().orElse(new DocumentShape(BuiltInTables.EVENTS));
    LineParser parser = new LineParser(sample, format, new JsonRows(shape, options), options);
    boolean json = parser.mostlyJson();
    if (!options.fields().isEmpty() && !json && sample.get(0).envelope().time() == null) {
      throw new IOException(
          "It is plain text, which has no fields for --time-field. If it is a table, give --format csv.");
    }
    TimeSurvey times = survey(parser, sample);
    shape =
        destination
            .index()
            .findOrCreate(json ? BuiltInTables.EVENTS.docMapping() : TextRows.mapping());
    TextRows text = new TextRows(shape);
    if (!json && text.misfit().isPresent()) {
      throw new IOException(text.misfit().get());
    }
    LogRows rows = new LogRows(new JsonRows(shape, options), text, json, destination, times);
    Optional<IOException> damage = forEach(parser, rows::accept);
    rows.finish();
    rows.notes().forEach(notes);
    if (damage.isPresent()) {
      throw damage.get();
    }
  }

  private TimeSurvey survey(LineParser parser, List<Line> sample) throws IOException {
    TimeSurvey first = new TimeSurvey(options);
    sample.forEach(line -> parser.parse(line).addTo(first));
    // Programs that write JSON keep to one form, and to parse it twice would take half as long
    // again.
    if (parser.mostlyJson() && first.isCertain()) {
      return first;
    }
    TimeSurvey survey = new TimeSurvey(options);
    forEach(parser, line -> line.addTo(survey));
    if (survey.doubt().isPresent()) {
      throw new IOException(survey.doubt().get());
    }
    String flags = options.fields().isEmpty() ? "--time-format" : "--time-field and --time-format";
    if (survey.first().isEmpty() && (options.pattern() != null || !options.fields().isEmpty())) {
      String start = Ascii.truncate(sample.get(0).content(), QUOTED_CHARS, "...");
      throw new IOException(
          "Found no time in its lines, such as \"%s\". Check %s.".formatted(start, flags));
    }
    return survey;
  }

  /** Returns the damage that ended the file early. */
  private Optional<IOException> forEach(LineParser parser, Consumer<LineParser.Parsed> use) {
    try {
      LineSource lines = log.get();
      for (Line line; (line = lines.next()) != null; ) {
        use.accept(parser.parse(line));
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }
}
