package org.siglake.datafile.write;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.siglake.datafile.parquet.ZstdCodec;

/**
 * Writes the files of a merge: for each range of streams one after another, each up to a size.
 * Closing it before it has finished deletes them. Not thread-safe.
 */
final class RollingWriter implements Closeable {
  private final FilePlan plan;
  private final FileIO io;
  private final Supplier<String> newLocation;
  private final int epochDay;
  private final long fileBytes;
  private final ZstdCodec codec;
  private final Map<Integer, ParquetWriter> open = new TreeMap<>();
  private final List<String> unfinished = new ArrayList<>();
  private final List<DataFile> files = new ArrayList<>();

  RollingWriter(
      FilePlan plan, FileIO io, Supplier<String> newLocation, int epochDay, long fileBytes) {
    this.plan = plan;
    this.io = io;
    this.newLocation = newLocation;
    this.epochDay = epochDay;
    this.fileBytes = fileBytes;
    this.codec = new ZstdCodec(plan.options().effort());
  }

  /** Takes the next rows of each range. */
  void add(List<RowSelection> ranges) throws IOException {
    for (int range = 0; range < ranges.size(); range++) {
      if (ranges.get(range).size() > 0) {
        ParquetWriter writer = writer(range);
        long before = writer.bytes();
        writer.add(ranges.get(range));
        long rowGroup = writer.bytes() - before;
        if (rowGroup > 0 && writer.bytes() + 2 * rowGroup > fileBytes) {
          files.add(writer.finish());
          open.remove(range);
        }
      }
    }
  }

  /** Returns once the files are durable. */
  List<DataFile> finish() throws IOException {
    for (ParquetWriter writer : open.values()) {
      files.add(writer.finish());
    }
    unfinished.clear();
    return files;
  }

  private ParquetWriter writer(int range) throws IOException {
    ParquetWriter writer = open.get(range);
    if (writer == null) {
      String location = newLocation.get();
      unfinished.add(location);
      writer = new ParquetWriter(plan, codec, io.newOutputFile(location), epochDay);
      open.put(range, writer);
    }
    return writer;
  }

  @Override
  public void close() throws IOException {
    try (codec) {
      IOUtils.close(open.values().toArray(Closeable[]::new));
    } finally {
      unfinished.forEach(location -> DataFileWriter.delete(io, location));
    }
  }
}
