package org.siglake.datafile.index;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.accelerator.StoredPaths;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.json.PathCounter;
import org.siglake.json.PathCounts;

/** The paths of a column of a {@link HeapBatch}, which keeps them once they are counted. */
record HeapPathIndex(HeapBatch batch, NestedField column) implements PathIndex {
  @Override
  public Optional<PathCounts> known() {
    return Optional.of(all());
  }

  @Override
  public PathCounts of(RowIndex.Group group) {
    return all();
  }

  @Override
  public boolean has(String path, RoaringBitmap rows, Runnable checkpoint) {
    if (!all().mayHave(path)) {
      return false;
    }
    if (all().lists(path) && rows.getCardinality() == batch.rows()) {
      return true;
    }
    ColumnValues json = requireNonNull(batch.column(column.fieldId()));
    PathCounter counter = PathCounter.only(path);
    for (int row : rows.toArray()) {
      StoredPaths.addRow(counter, column, json.bytes(), json.start(row), json.end(row));
    }
    return counter.counts().lists(path);
  }

  private PathCounts all() {
    return batch.paths(column.fieldId());
  }
}
