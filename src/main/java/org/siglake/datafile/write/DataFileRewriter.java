package org.siglake.datafile.write;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.ComputedColumns;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.parquet.Footer;
import org.siglake.mapping.DocMapping;

/**
 * Merges sorted files of one day into new ones, in the table's present layout. It streams: memory
 * holds a page of each column of the files that overlap, and a compressed row group of each new
 * one. Thread-safe.
 *
 * @param firstSeqs numbers the first row of a file that does not store its hidden columns
 */
public record DataFileRewriter(
    FileLayout layout,
    WriteOptions options,
    FileIO io,
    String directory,
    ToLongFunction<DataFile> firstSeqs) {

  private static final int SAMPLED_PLACES = 32;

  /** A file, and the positions of the rows that are to be left out of it. */
  public record Input(DataFile file, RoaringBitmap omitted) {
    public static Input whole(DataFile file) {
      return new Input(file, new RoaringBitmap());
    }
  }

  /**
   * How many files a merge makes.
   *
   * @param ranges of streams, each with files of its own. With several, the files are {@linkplain
   *     DataFileNames#isGathered gathered}.
   * @param fileBytes a file ends with the row group that takes it near this size
   */
  public record Outputs(int ranges, long fileBytes) {
    public static final Outputs ONE = new Outputs(1, Long.MAX_VALUE);
  }

  /**
   * Returns the new files once they are durable, and none if no row is left. A failure leaves none.
   *
   * @param afterRows runs after every few thousand. It may wait, or throw to give the work up.
   */
  public List<DataFile> rewrite(List<Input> inputs, Outputs outputs, Runnable afterRows)
      throws IOException {
    List<DataFile> replaced = inputs.stream().map(Input::file).toList();
    List<StoredFile> files = new ArrayList<>();
    for (DataFile file : replaced) {
      files.add(new StoredFile(io, file));
    }
    StreamRanges ranges = StreamRanges.of(files, layout, outputs.ranges());
    // Also where no tag could deal the rows, or the same merge would be tried for ever.
    boolean gathered =
        outputs.ranges() > 1 || replaced.stream().allMatch(DataFileNames::isGathered);
    // Without a hard limit: one outsized row must not be able to stop the work for ever.
    try (BufferAllocator allocator = new RootAllocator();
        RowMerger merged =
            new RowMerger(layout.sortColumns(), options, sources(inputs, files, allocator));
        RollingWriter writer =
            new RollingWriter(
                FilePlan.of(
                    layout,
                    options,
                    withHidden(layout.schema().columns()),
                    sample(files, allocator)),
                io,
                () -> DataFileNames.replacement(directory, replaced, gathered),
                replaced.get(0).partition().get(0, Integer.class),
                outputs.fileBytes())) {
      for (RowSelection rows = merged.next(); rows.size() > 0; rows = merged.next()) {
        writer.add(ranges.deal(rows));
        afterRows.run();
      }
      return writer.finish();
    }
  }

  private List<RowMerger.Source> sources(
      List<Input> inputs, List<StoredFile> files, BufferAllocator allocator) {
    int time = layout.schema().findField(layout.sortColumns().get(0)).fieldId();
    return Streams.zip(
            inputs.stream(),
            files.stream(),
            (input, file) -> {
              Footer.Chunk first = file.footer().rowGroups().get(0).chunks().get(time);
              return new RowMerger.Source(
                  first == null || first.bounds() == null ? Long.MIN_VALUE : first.bounds().min(),
                  () -> read(input, file, allocator));
            })
        .toList();
  }

  /** Rows from a few places, each of which costs a page. */
  private AttributeSample sample(List<StoredFile> files, BufferAllocator allocator)
      throws IOException {
    AttributeSample sample = new AttributeSample();
    long all = files.stream().mapToLong(StoredFile::rows).sum();
    NestedField attributes = layout.schema().findField(DocMapping.ATTRIBUTES);
    if (attributes == null || all < options.minRowsForPrivateColumns()) {
      return sample;
    }
    long before = 0;
    for (StoredFile file : files) {
      RoaringBitmap rows = new RoaringBitmap();
      for (int i = 0; i < AttributeSample.ROWS; i++) {
        long row = all * (i % SAMPLED_PLACES) / SAMPLED_PLACES + 3L * (i / SAMPLED_PLACES) - before;
        if (row >= 0 && row < file.rows()) {
          rows.add((int) row);
        }
      }
      file.read(List.of(attributes), rows, allocator)
          .forEach(
              batch ->
                  IntStream.range(0, batch.getRowCount()).forEach(row -> sample.add(batch, row)));
      before += file.rows();
    }
    return sample;
  }

  private static List<NestedField> withHidden(List<NestedField> columns) {
    return Stream.concat(
            columns.stream(), Stream.of(HiddenColumn.values()).map(HiddenColumn::field))
        .toList();
  }

  private BatchReader read(Input input, StoredFile file, BufferAllocator allocator) {
    RoaringBitmap kept = RoaringBitmap.andNot(file.allRows(), input.omitted());
    List<NestedField> columns = withHidden(layout.givenColumns());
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
