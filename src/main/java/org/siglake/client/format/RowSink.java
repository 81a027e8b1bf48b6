package org.siglake.client.format;

/** Takes the rows of a log, each with the number of the line on which it starts. */
public interface RowSink {
  void send(long line, String document);

  void refuse(long line, String reason);
}
