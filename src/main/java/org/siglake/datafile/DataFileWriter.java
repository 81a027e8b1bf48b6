package org.siglake.datafile;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects batches of one table's rows, and writes them as one sorted file for each day they touch.
 * Not thread-safe.
 */
public final class DataFileWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DataFileWriter.class);

  private final FileLayout layout;
  private final FileIO io;
  private final String directory;
  private final List<VectorSchemaRoot> batches = new ArrayList<>();
  private final List<String> locations = new ArrayList<>();
  private final List<DataFile> files = new ArrayList<>();

  public DataFileWriter(FileLayout layout, FileIO io, String directory) {
    this.layout = layout;
    this.io = io;
    this.directory = directory;
  }

  /** Takes a batch over, and frees it once it is written. */
  public void add(VectorSchemaRoot batch) {
    batches.add(batch);
  }

  /** Writes the batches that are waiting, and returns every file so far. They are durable. */
  public List<DataFile> flush() throws IOException {
    SortedRows rows = new SortedRows(batches, layout.sortColumns());
    ParquetWriter parquet = new ParquetWriter(layout, rows);
    int start = 0;
    while (start < rows.size()) {
      int end = rows.endOfDay(start);
      LocalDate day = LocalDate.ofEpochDay(rows.epochDay(start));
      String location = "%s/%s-%s.parquet".formatted(directory, day, UUID.randomUUID());
      locations.add(location);
      files.add(parquet.write(start, end, io.newOutputFile(location)));
      start = end;
    }
    close();
    return List.copyOf(files);
  }

  /** Deletes the files, unfinished ones too. Call it only when no commit can have taken them. */
  public void discard() {
    for (String location : locations) {
      try {
        io.deleteFile(location);
      } catch (UncheckedIOException e) {
        LOG.warn("Cannot delete the unused file {}: {}", location, String.valueOf(e.getCause()));
      }
    }
  }

  /** Frees the batches that are waiting. */
  @Override
  public void close() {
    batches.forEach(VectorSchemaRoot::close);
    batches.clear();
  }
}
