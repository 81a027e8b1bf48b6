package org.siglake.datafile.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.ComputedColumns;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.WriteOptions;

/**
 * Merges sorted files of one day into a new one, in the table's present layout. It streams: memory
 * holds a page of each column of each file, and one row group. Thread-safe.
 *
 * @param firstSeqs numbers the first row of a file that does not store its hidden columns
 */
public record DataFileRewriter(
    FileLayout layout,
    WriteOptions options,
    FileIO io,
    String directory,
    ToLongFunction<DataFile> firstSeqs) {

  /** A file, and the positions of the rows that are to be left out of it. */
  public record Input(DataFile file, RoaringBitmap omitted) {
    public static Input whole(DataFile file) {
      return new Input(file, new RoaringBitmap());
    }
  }

  /**
   * Returns the new file once it is durable, or nothing if no row is left. A failure leaves none.
   *
   * @param afterRowGroup may wait, or throw to give the work up
   */
  public Optional<DataFile> rewrite(List<Input> inputs, Runnable afterRowGroup) throws IOException {
    int day = inputs.get(0).file().partition().get(0, Integer.class);
    List<DataFile> replaced = inputs.stream().map(Input::file).toList();
    OutputFile output = io.newOutputFile(DataFileNames.replacement(directory, replaced));
    // Without a hard limit: one outsized row must not be able to stop the work for ever.
    try (BufferAllocator allocator = new RootAllocator();
        RowMerger merged = new RowMerger(layout.sortColumns(), options)) {
      for (Input input : inputs) {
        merged.add(read(input, allocator));
      }
      RowSelection group = merged.nextRowGroup();
      if (group.size() == 0) {
        return Optional.empty();
      }
      try (ParquetWriter writer = new ParquetWriter(layout, options, output, day, group)) {
        for (; group.size() > 0; group = merged.nextRowGroup()) {
          writer.write(group);
          afterRowGroup.run();
        }
        return Optional.of(writer.finish());
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      DataFileWriter.delete(io, output.location());
      throw e;
    }
  }

  private BatchReader read(Input input, BufferAllocator allocator) throws IOException {
    StoredFile file = new StoredFile(io, input.file());
    RoaringBitmap kept = RoaringBitmap.andNot(file.allRows(), input.omitted());
    List<NestedField> columns = new ArrayList<>(layout.givenColumns());
    Stream.of(HiddenColumn.values()).map(HiddenColumn::field).forEach(columns::add);
    return DataFileNames.hasHiddenColumns(input.file())
        ? file.read(columns, kept, allocator)
        : new ComputedColumns(
                layout.schema(), layout.mapping(), firstSeqs.applyAsLong(input.file()))
            .read(file, columns, kept, allocator);
  }

  /** Deletes a new file. Call it only when no commit can have taken it. */
  public void discard(DataFile file) {
    DataFileWriter.delete(io, file.location());
  }
}
