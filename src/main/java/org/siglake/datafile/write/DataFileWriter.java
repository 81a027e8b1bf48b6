package org.siglake.datafile.write;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.parquet.ZstdCodec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects batches of one table's rows, and writes them as one sorted file for each day they touch.
 * Not thread-safe.
 */
public final class DataFileWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DataFileWriter.class);

  private final FileLayout layout;
  private final WriteOptions options;
  private final FileIO io;
  private final String directory;
  private final Clock clock;
  private final List<VectorSchemaRoot> batches = new ArrayList<>();
  private final List<String> locations = new ArrayList<>();
  private final List<DataFile> files = new ArrayList<>();

  public DataFileWriter(
      FileLayout layout, WriteOptions options, FileIO io, String directory, Clock clock) {
    this.options = options;
    this.layout = layout;
    this.io = io;
    this.directory = directory;
    this.clock = clock;
  }

  /** Takes a batch over, and frees it once it is written. All or none must have hidden columns. */
  public void add(VectorSchemaRoot batch) {
    batches.add(batch);
  }

  /** Writes the batches that are waiting, and returns every file so far. They are durable. */
  public List<DataFile> flush() throws IOException {
    RowSorter rows = new RowSorter(batches, layout.sortColumns());

    int start = 0;
    try (ZstdCodec codec = new ZstdCodec(options.effort())) {
      while (start < rows.size()) {
        int end = rows.endOfDay(start);
        files.add(write(rows.all().range(start, end), rows.epochDay(start), codec));
        start = end;
      }
    }
    close();
    return List.copyOf(files);
  }

  private DataFile write(RowSelection rows, int day, ZstdCodec codec) throws IOException {
    List<NestedField> columns = HiddenColumn.after(layout.schema().columns(), batches.get(0));
    FilePlan plan = FilePlan.of(layout, options, columns, sample(rows));
    String location = DataFileNames.location(directory, day, clock.instant(), rows);
    locations.add(location);
    try (ParquetWriter writer = new ParquetWriter(plan, codec, io.newOutputFile(location), day)) {
      writer.add(rows);
      return writer.finish();
    }
  }

  private AttributeSample sample(RowSelection rows) {
    AttributeSample sample = new AttributeSample();
    if (rows.size() >= options.minRowsForPrivateColumns()) {
      for (int rank : AttributeSample.ranks(rows.size())) {
        long place = rows.places()[rank];
        sample.add(rows.batches().get(RowSelection.batch(place)), RowSelection.row(place));
      }
    }
    return sample;
  }

  /** Deletes the files, unfinished ones too. Call it only when no commit can have taken them. */
  public void discard() {
    locations.forEach(location -> delete(io, location));
  }

  static void delete(FileIO io, String location) {
    try {
      io.deleteFile(location);
    } catch (RuntimeException e) {
      LOG.warn(
          "Cannot delete the unused file {}: {}", location, Throwables.getRootCause(e).toString());
    }
  }

  /** Frees the batches that are waiting. */
  @Override
  public void close() {
    batches.forEach(VectorSchemaRoot::close);
    batches.clear();
  }
}
