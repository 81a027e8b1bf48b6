package org.siglake.sql.fields;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.index.RowIndex;
import org.siglake.freshness.Completeness;
import org.siglake.freshness.IndexedRows;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.TableOutline;

/** Outlines a table without reading its rows. Not thread-safe. */
public final class OutlineSurvey {
  private static final int MAX_PATHS = 20_000;

  private final TableView table;
  private final Map<String, PathCounts.Count> paths = new HashMap<>();
  private boolean complete;
  private boolean hasRows;

  private OutlineSurvey(TableView table, TimeRange times) {
    this.table = table;
    this.complete = table.completeness().gaps().isEmpty();
    this.hasRows = !table.completeness().within(times).equals(Completeness.WHOLE);
  }

  /** Nothing if the table has no row in the range, and lacks none. */
  public static Optional<TableOutline> of(TableView table, TimeRange times, Runnable checkpoint) {
    OutlineSurvey survey = new OutlineSurvey(table, times);
    for (DataFile file : table.files()) {
      checkpoint.run();
      if (table.times(file).overlaps(times)) {
        survey.add(table.index(file));
      }
    }
    for (IndexedRows batch : new TableFields(table, checkpoint).batches(times)) {
      survey.add(Optional.of(batch.index()));
    }
    return Optional.of(new TableOutline(table.id(), table.mapping(), survey.paths, survey.complete))
        .filter(outline -> survey.hasRows);
  }

  private void add(Optional<RowIndex> rows) {
    hasRows = true;
    NestedField attributes = table.schema().findField(DocMapping.ATTRIBUTES);
    Optional<PathCounts> known =
        attributes == null
            ? Optional.of(PathCounts.NONE)
            : rows.flatMap(index -> index.paths(attributes).known());
    if (known.isEmpty() || paths.size() > MAX_PATHS) {
      complete = false;
      return;
    }
    complete &= known.get().isComplete();
    known.get().byPath().forEach((path, count) -> paths.merge(path, count, PathCounts.Count::plus));
  }
}
