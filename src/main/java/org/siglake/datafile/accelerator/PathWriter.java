package org.siglake.datafile.accelerator;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.siglake.datafile.parquet.ColumnValues;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;

/** Builds the {@link StoredPaths} of one file. Not thread-safe. */
final class PathWriter {
  private final DocMapping mapping;
  private final Map<Integer, PathCounts> soFar = new TreeMap<>();
  private boolean severalRowGroups;

  PathWriter(DocMapping mapping) {
    this.mapping = mapping;
  }

  /** For a column of the next row group. Nothing unless it holds JSON. */
  Optional<Accelerator.Built> add(ColumnValues values) {
    if (!mapping.holdsJson(values.column().name())) {
      return Optional.empty();
    }
    PathCounts counts = StoredPaths.count(values);
    severalRowGroups |= soFar.containsKey(values.column().fieldId());
    soFar.merge(
        values.column().fieldId(),
        counts,
        (earlier, next) -> PathCounts.sum(List.of(earlier, next), StoredPaths.MAX_FILE_PATHS));
    return Optional.of(new StoredPaths(counts).build(StoredPaths.KIND));
  }

  /** For the whole file, by field id. That of a file's only row group serves as its own. */
  Map<Integer, Accelerator.Built> finish() {
    return severalRowGroups
        ? Maps.transformValues(soFar, all -> new StoredPaths(all).build(StoredPaths.FILE_KIND))
        : Map.of();
  }
}
