package org.siglake.client;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.client.format.Counts.count;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.siglake.client.container.Containers;
import org.siglake.client.container.PodLines;
import org.siglake.client.format.Destination;
import org.siglake.client.format.FileFormat;
import org.siglake.client.format.LogImport;
import org.siglake.client.input.Input;
import org.siglake.client.input.LineSource;
import org.siglake.client.records.CsvRecords;
import org.siglake.client.records.JsonRecords;
import org.siglake.client.records.RecordImport;
import org.siglake.client.records.RecordReader;
import org.siglake.errors.SiglakeException;

/** Sends log files to an index, and reports on each. Not thread-safe. */
public final class Importer {
  private static final Path STANDARD_INPUT = Path.of("-");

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
    Charset encoding = options.encoding();
    try (Input input = piped ? Input.of(console.in(), encoding) : Input.open(file, encoding)) {
      send(input, piped ? Path.of(name) : file, counts, notes);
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

  private void send(Input input, Path file, RowCounts counts, List<String> notes)
      throws IOException {
    String source = String.valueOf(file.getFileName());
    FileFormat format = options.format();
    RecordReader records = recordsIn(input, source);
    try (BulkSender sender = new BulkSender(options.ingest(), options.index(), counts);
        ProgressBar bar = new ProgressBar(console.progress(), counts::sent)) {
      input.onProgress(bar::update);
      Destination destination = new Destination(index, source, sender);
      try {
        if (records == null) {
          boolean plain = format == FileFormat.TEXT || format == FileFormat.NDJSON;
          IOSupplier<LineSource> log = plain ? input::lines : Containers.open(input, notes::add);
          new LogImport(PodLines.of(file, log), format, options.time())
              .send(destination, notes::add);
        } else {
          RecordImport table = new RecordImport(input, records, options.time(), options.records());
          notes.addAll(table.send(destination));
        }
      } catch (IOException damage) {
        sender.flush();
        throw damage;
      }
      sender.flush();
      notes.addAll(input.notes());
    }
  }

  /** Null for a log, whose rows are its lines or what a container holds. */
  private @Nullable RecordReader recordsIn(Input input, String name) throws IOException {
    FileFormat format = options.format();
    if (format == FileFormat.JSON || (format == null && JsonRecords.recognises(input.head()))) {
      return Containers.holdLog(input) ? null : new JsonRecords();
    }
    boolean csv =
        format == null
            ? CsvRecords.recognises(name, input.head(), options.records())
                && !LogImport.isMostlyJson(input.lines().sample())
                && !Containers.holdLog(input)
            : format == FileFormat.CSV;
    return csv ? new CsvRecords(input.head(), options.records()) : null;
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
        ? "The compressed data is cut short."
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
