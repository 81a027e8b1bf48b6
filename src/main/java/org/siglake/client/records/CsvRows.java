package org.siglake.client.records;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The rows of CSV that are not empty, each with the line on which it starts. Not thread-safe. */
final class CsvRows {
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final long linesBefore;

  CsvRows(Reader text, char separator, long linesBefore) throws IOException {
    this.parser =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(true)
            .get()
            .parse(text);
    this.records = parser.iterator();
    this.linesBefore = linesBefore;
  }

  @Nullable Row next() throws IOException {
    while (true) {
      long line = linesBefore + parser.getCurrentLineNumber() + 1;
      try {
        if (!records.hasNext()) {
          return null;
        }
      } catch (UncheckedIOException e) {
        throw explain(requireNonNull(e.getCause()), line);
      }
      Row row = new Row(line, records.next().toList());
      // Text copied from a README or a chat brings its code fence along.
      boolean fence = row.cells().size() == 1 && row.cells().get(0).matches("```\\w*");
      if (!fence && !row.cells().stream().allMatch(String::isBlank)) {
        return row;
      }
    }
  }

  private static IOException explain(IOException e, long line) {
    if (e instanceof EOFException) {
      return e;
    }
    String problem =
        e instanceof CSVException
            ? "It has a quote that does not end with its field. Repair it, or give --format text."
            : e.getMessage();
    return new IOException("The row on line %s cannot be read. %s".formatted(line, problem), e);
  }

  record Row(long line, List<String> cells) {
    int filled() {
      return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }
  }
}
