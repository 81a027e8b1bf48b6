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
import org.siglake.client.format.DocumentShape;
import org.siglake.client.format.LogFormat;
import org.siglake.client.format.RowSink;
import org.siglake.client.input.Input;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineReader;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.Timeline;
import org.siglake.client.time.YearGuess;
import org.siglake.mapping.IndexId;
import org.siglake.platform.SiglakeException;

/** Sends log files to an index, and reports on each. Not thread-safe. */
public final class Importer {
  private static final Path STANDARD_INPUT = Path.of("-");
  private static final int LINES_PER_PROGRESS = 1024;

  private final ImportOptions options;
  private final Console console;
  private @Nullable DocumentShape shape;

  public Importer(ImportOptions options, Console console) {
    this.options = options;
    this.console = console;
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
    Tally tally = new Tally();
    List<String> notes = new ArrayList<>();
    try (Input input = piped ? Input.of(console.in()) : Input.open(file)) {
      send(input, piped ? name : String.valueOf(file.getFileName()), tally, notes);
    } catch (IOException e) {
      notes.add(
          "Cannot import %s. %s".formatted(tally.sent() > 0 ? "the rest" : "this", explain(e)));
      report(name, tally, notes);
      return false;
    } catch (SiglakeException e) {
      if (tally.sent() > 0) {
        report(name, tally, notes);
      }
      throw e;
    }
    report(name, tally, notes);
    return tally.refused() == 0;
  }

  private void send(Input input, String source, Tally tally, List<String> notes)
      throws IOException {
    List<Line> sample = input.sample();
    Timeline timeline = new Timeline(options.zone(), options.year(), options.clock().instant());
    try (BulkSender sender = new BulkSender(options.ingest(), options.index(), tally)) {
      LogFormat format =
          LogFormat.detect(sample, new LogFormat.Destination(shape(), source, sender), timeline);
      if (options.year() == null
          && sample.stream().map(format::timeOf).anyMatch(t -> t != null && t.lacksYear())) {
        timeline.assumeYear(guessYear(input, format));
      }
      try (LineReader lines = input.read();
          ProgressBar progress = new ProgressBar(console.progress(), input.size())) {
        IOException damage =
            feed(lines, format, sender, () -> progress.update(input.position(), tally.sent()));
        format.finish();
        sender.flush();
        Stream.of(lines.notes(), timeline.notes(), format.notes()).forEach(notes::addAll);
        if (damage != null) {
          throw damage;
        }
      }
    }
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

  private DocumentShape shape() {
    if (shape == null) {
      RemoteIndexes indexes = new RemoteIndexes(options.query());
      IndexId id = options.index();
      Runnable announce = () -> console.out().printf("Created index %s.%n", id).flush();
      shape =
          new DocumentShape(
              indexes.find(id).orElseGet(() -> indexes.createLikeEvents(id, announce)));
    }
    return shape;
  }

  private void report(String name, Tally tally, List<String> notes) {
    Stream.concat(tally.refusals().stream(), notes.stream())
        .forEach(note -> console.err().println(Terminal.escape(name + ": " + note)));
    console.err().flush();
    console
        .out()
        .printf(
            Locale.ROOT,
            "%s: %s sent to %s, %,d refused.%n",
            Terminal.escape(name),
            count(tally.sent(), "row"),
            options.index(),
            tally.refused())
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
          "Cannot import %s: it is a directory. Name the files in it.".formatted(file));
    }
    if (!Files.isReadable(file)) {
      throw SiglakeException.invalid(
          "Cannot import %s: %s."
              .formatted(file, Files.exists(file) ? "permission denied" : "there is no such file"));
    }
  }
}
