package org.siglake.sql.fields;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.DataFile;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.RowIndex;
import org.siglake.errors.Failures;
import org.siglake.freshness.Completeness;
import org.siglake.freshness.IndexedRows;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.sql.FieldList;
import org.siglake.sql.FieldScope;
import org.siglake.sql.plan.scan.Relation;

/**
 * Lists the fields of a table or a pattern, with exact counts. Not thread-safe.
 *
 * @param checkpoint runs again and again, and ends the survey by throwing
 */
public record FieldSurvey(
    Relation relation, FieldScope scope, BufferAllocator allocator, Runnable checkpoint) {

  /** The most committed rows that it may have to read. */
  public long maxRows() {
    return relation.members().stream()
        .flatMap(table -> filesInRange(table).stream())
        .mapToLong(DataFile::recordCount)
        .sum();
  }

  public FieldList run() {
    Completeness completeness =
        relation.members().stream()
            .map(table -> table.completeness().within(scope.times()))
            .reduce(relation.waiting(), Completeness::plus);
    if (!scope.allowPartial()) {
      completeness.requireNoGap();
    }
    FieldTally tally = count(FieldTally.beginningWith(scope.prefix()));
    List<FieldList.Field> all = tally.fields();
    List<FieldList.Field> common = all.stream().limit(scope.limit()).toList();
    if (!tally.isExact()) {
      // The first pass has only chosen the fields, and these few fit in memory.
      Set<String> names = common.stream().map(FieldList.Field::name).collect(Collectors.toSet());
      common = count(FieldTally.of(names)).fields();
    }
    return new FieldList(
        common,
        tally.rows(),
        common.size() < all.size() || !tally.isExact(),
        tally.rowsScanned(),
        completeness.warnings());
  }

  private FieldTally count(FieldTally tally) {
    try {
      for (TableView table : relation.members()) {
        count(table, tally);
      }
      return tally;
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  private void count(TableView table, FieldTally tally) throws IOException {
    TableFields fields = new TableFields(table, checkpoint);
    GroupSurvey.Sources sources =
        new GroupSurvey.Sources(ColumnField.of(table), fields.jsonColumns(), allocator, checkpoint);
    List<DataFile> files = filesInRange(table);
    table.storage().requirePresent(files);
    for (IndexedRows batch : fields.batches(scope.times())) {
      count(batch.index(), fields.within(batch, scope.times()), sources, tally);
    }
    for (DataFile file : files) {
      IndexedRows rows = fields.require(file);
      count(rows.index(), fields.within(rows, scope.times()), sources, tally);
    }
  }

  private void count(
      RowIndex index, RoaringBitmap inRange, GroupSurvey.Sources sources, FieldTally tally)
      throws IOException {
    for (RowIndex.Group group : index.rowGroups()) {
      checkpoint.run();
      RoaringBitmap rows = inRange.selectRange(group.firstRow(), group.endRow());
      if (!rows.isEmpty()) {
        new GroupSurvey(index, group, rows, sources, tally).run();
      }
    }
  }

  private List<DataFile> filesInRange(TableView table) {
    return table.files().stream()
        .filter(file -> table.times(file).overlaps(scope.times()))
        .toList();
  }
}
