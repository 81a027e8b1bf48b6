package org.siglake.otlp;

import java.io.IOException;

/** Makes rows of one signal's records, each within the scope and the resource last set. */
interface RecordRows extends AutoCloseable {
  void resource(ProtoFields resource) throws IOException;

  void scope(ProtoFields scope) throws IOException;

  void addRecord(ProtoFields record) throws IOException;

  /** Passes on the rows that have not filled a frame. */
  void flush();

  @Override
  void close();
}
