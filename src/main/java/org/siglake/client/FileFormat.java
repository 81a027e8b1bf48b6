package org.siglake.client;

import java.io.IOException;
import java.util.Locale;
import org.siglake.client.format.JsonLog;
import org.siglake.client.input.Input;
import org.siglake.client.records.CsvRecords;
import org.siglake.client.records.JsonRecords;
import org.siglake.client.records.RecordOptions;

/** The kinds of file that can be imported. */
public enum FileFormat {
  TEXT,
  NDJSON,
  JSON,
  CSV;

  static FileFormat detect(String fileName, Input input, RecordOptions options) throws IOException {
    String head = input.headText();
    if (JsonRecords.recognises(head)) {
      return JSON;
    }
    if (JsonLog.recognises(input.sample())) {
      return NDJSON;
    }
    return CsvRecords.recognises(fileName, head, options) ? CSV : TEXT;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
