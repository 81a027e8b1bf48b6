package org.siglake.client.records;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.siglake.client.input.TextReader;

/** Splits the text of a file into records. */
public abstract class RecordReader {
  /**
   * Passes on each record, and returns what the user should know about the way they were read.
   *
   * @throws IOException if the text is damaged, so that the records after that place are unsure
   */
  abstract List<String> read(TextReader text, Visitor visitor) throws IOException;

  /** The columns that are known before any record is read. */
  abstract List<Heading> headings();

  abstract String sourcetype();

  /** Whether the format itself makes a decimal comma as likely as a point. */
  abstract boolean suggestsDecimalComma();

  interface Visitor {
    void accept(long line, Map<Heading, Cell> record);
  }
}
