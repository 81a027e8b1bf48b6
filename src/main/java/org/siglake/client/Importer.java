package org.siglake.client;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.client.format.Counts.count;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.Destination;
import org.siglake.client.format.JsonLog;
import org.siglake.client.format.LogFormat;
import org.siglake.client.format.RowSink;
import org.siglake.client.format.TextLog;
import org.siglake.client.input.Input;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineReader;
import org.siglake.client.records.CsvRecords;
import org.siglake.client.records.JsonRecords;
import org.siglake.client.records.RecordImport;
import org.siglake.client.records.RecordReader;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.Timeline;
import org.siglake.client.time.YearGuess;
import org.siglake.errors.SiglakeException;

/** Sends log files to an index, and reports on each. Not thread-safe. */
public final class Importer {
  private static final Path STANDARD_INPUT = Path.of("-");
  private static final int LINES_PER_PROGRESS = 1024;

  private final ImportOptions options;
  private final Console console;
  private final RemoteIndex index;

  public Importer(ImportOptions options, Console console) {
    this.options = options;
    this.console = console;
    this.index = new RemoteIndex(options.query(), options.index(), console.out());
  }

  /**
   * Imports the files, of which {@code -} is standard input, and tells whether all rows went in.
   */
  public boolean importAll(List<Path> files) {
    // Nothing deduplicates, so a mistyped name must show before the first file is sent.
    files.stream().filter(file -> !file.equals(STANDARD_INPUT)).forEach(Importer::requireReadable);
    boolean complete = true;
    for (Path file : files) {
      complete &= importFile(file);
    }
    return complete;
  }

  private boolean importFile(Path file) {
    boolean piped = file.equals(STANDARD_INPUT);
    String name = piped ? "stdin" : file.toString();
    RowCounts counts = new RowCounts();
    List<String> notes = new ArrayList<>();
    try (Input input = piped ? Input.of(console.in()) : Input.open(file)) {
      send(input, piped ? name : String.valueOf(file.getFileName()), counts, notes);
    } catch (IOException e) {
      notes.add(
          "Cannot import %s. %s".formatted(counts.sent() > 0 ? "the rest" : "this", explain(e)));
      report(name, counts, notes);
      return false;
    } catch (SiglakeException e) {
      if (counts.sent() > 0) {
        report(name, counts, notes);
      }
      throw e;
    }
    report(name, counts, notes);
    return counts.refused() == 0;
  }

  private void send(Input input, String source, RowCounts counts, List<String> notes)
      throws IOException {
    FileFormat format =
        options.format() == null
            ? FileFormat.detect(source, input, options.records())
            : options.format();
    Timeline timeline = new Timeline(options.zone(), options.year(), options.clock().instant());
    try (BulkSender sender = new BulkSender(options.ingest(), options.index(), counts);
        ProgressBar bar = new ProgressBar(console.progress(), input.size())) {
      Destination destination = new Destination(index, source, sender);
      Runnable progress = () -> bar.update(input.position(), counts.sent());
      IOException damage = null;
      if (format == FileFormat.CSV || format == FileFormat.JSON) {
        RecordReader records =
            format == FileFormat.CSV
                ? new CsvRecords(input.headText(), options.records())
                : new JsonRecords();
        notes.addAll(
            new RecordImport(input, records, options.time(), options.records(), timeline)
                .send(destination, progress));
      } else if (hasLines(input)) {
        LogFormat log = openLog(input, format, destination, timeline);
        try (LineReader lines = input.read()) {
          damage = feed(lines, log, sender, progress);
          log.finish();
          Stream.of(lines.notes(), log.notes()).forEach(notes::addAll);
        }
      }
      sender.flush();
      notes.addAll(timeline.notes());
      if (damage != null) {
        throw damage;
      }
    }
  }

  /** An empty file must not create the index, whose shape the next file would then have to fit. */
  private static boolean hasLines(Input input) throws IOException {
    if (!input.sample().isEmpty()) {
      return true;
    }
    try (LineReader lines = input.readAhead()) {
      return lines.next() != null;
    }
  }

  private LogFormat openLog(
      Input input, FileFormat format, Destination destination, Timeline timeline)
      throws IOException {
    List<Line> sample = input.sample();
    LogFormat log =
        format == FileFormat.NDJSON
            ? new JsonLog(sample, options.time(), destination, timeline)
            : new TextLog(sample, options.time(), destination, timeline);
    if (options.year() == null
        && sample.stream().map(log::timeOf).anyMatch(time -> time != null && time.lacksYear())) {
      timeline.assumeYear(guessYear(input, log));
    }
    return log;
  }

  /** Returns the error that ended the input early, since the lines before it are still to go in. */
  private static @Nullable IOException feed(
      LineReader lines, LogFormat format, RowSink rows, Runnable showProgress) {
    try {
      long read = 0;
      for (Line line = lines.next(); line != null; line = lines.next()) {
        if (line.isTooLong()) {
          rows.refuse(line.number(), "It is longer than %s MiB.".formatted(Line.MAX_BYTES >> 20));
        } else {
          format.accept(line);
        }
        if (++read % LINES_PER_PROGRESS == 0) {
          showProgress.run();
        }
      }
      return null;
    } catch (IOException e) {
      return e;
    }
  }

  /** The year of the first line depends on how often the log passes New Year before it ends. */
  private static YearGuess guessYear(Input input, LogFormat format) throws IOException {
    YearGuess guess = new YearGuess();
    try (LineReader lines = input.readAhead()) {
      for (Line line = lines.next(); line != null; line = lines.next()) {
        LogTime time = format.timeOf(line);
        if (time != null) {
          guess.add(time);
        }
      }
      return guess;
    } catch (EOFException e) {
      // The import proper will get as far, and report it.
      return guess;
    }
  }

  private void report(String name, RowCounts counts, List<String> notes) {
    Stream.concat(counts.refusals().stream(), notes.stream())
        .forEach(note -> console.err().println(Terminal.escape(name + ": " + note)));
    console.err().flush();
    console
        .out()
        .printf(
            Locale.ROOT,
            "%s: %s sent to %s, %,d refused.%n",
            Terminal.escape(name),
            count(counts.sent(), "row"),
            options.index(),
            counts.refused())
        .flush();
  }

  private static String explain(IOException e) {
    return e instanceof EOFException
        ? "The gzip data is cut short."
        : requireNonNullElse(e.getMessage(), e.toString());
  }

  private static void requireReadable(Path file) {
    if (Files.isDirectory(file)) {
      throw SiglakeException.invalid(
          "Cannot import %s: it is a directory. Name the files in it.", file);
    }
    if (!Files.isReadable(file)) {
      throw SiglakeException.invalid(
          "Cannot import %s: %s.",
          file, Files.exists(file) ? "permission denied" : "there is no such file");
    }
  }
}
