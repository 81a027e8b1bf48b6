package org.siglake.datafile;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.LevelDetector;

/**
 * The hidden columns of a file that does not store them: its rows are numbered by position, and
 * their levels are detected as they are read.
 *
 * @param firstSeq that of the file's first row
 */
public record ComputedColumns(Schema schema, DocMapping mapping, long firstSeq) {
  /** As {@link StoredFile#read}, but a batch may have more columns, and in another order. */
  public BatchReader read(
      StoredFile file, List<NestedField> columns, RoaringBitmap rows, BufferAllocator allocator) {
    Set<NestedField> stored = new LinkedHashSet<>(columns);
    boolean seqs = stored.remove(HiddenColumn.SEQ.field());
    boolean levels = stored.remove(HiddenColumn.LEVEL.field());
    if (levels) {
      stored.addAll(levelSources());
    }
    DataFileReader reader = file.read(List.copyOf(stored), rows, allocator);
    LevelDetector detector = new LevelDetector(mapping);
    PeekableIntIterator positions = rows.getIntIterator();
    return new BatchReader() {
      @Override
      public @Nullable VectorSchemaRoot next() throws IOException {
        VectorSchemaRoot batch = reader.next();
        if (batch != null && seqs) {
          batch = HiddenValues.withSeqs(batch, () -> firstSeq + positions.next(), allocator);
        }
        return batch != null && levels
            ? HiddenValues.withLevels(batch, detector, allocator)
            : batch;
      }

      @Override
      public long bytesRead() {
        return reader.bytesRead();
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  public NumericColumn seqs(int rows) {
    return visitor -> visit(0, rows, visitor);
  }

  private void visit(int from, int to, NumericColumn.Visitor visitor) {
    if (to - from == 1) {
      visitor.value(from, firstSeq + from);
    } else if (visitor.enters(from, to, firstSeq + from, firstSeq + to - 1)) {
      int[] edges = {from, (from + to) >>> 1, to};
      for (int step = 0; step < 2; step++) {
        int half = visitor.nth(step, 2);
        visit(edges[half], edges[half + 1], visitor);
      }
    }
  }

  private List<NestedField> levelSources() {
    return new LevelDetector(mapping)
        .columns().stream().map(schema::findField).filter(Objects::nonNull).toList();
  }
}
