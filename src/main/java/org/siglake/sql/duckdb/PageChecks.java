package org.siglake.sql.duckdb;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.datafile.index.RowIndex;
import org.siglake.errors.Failures;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.plan.NamedColumns;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.FileRead;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.sql.tree.Trees;

/**
 * Checks the page headers that DuckDB is about to believe: those of the columns that a statement
 * names, in the row groups that it reads. No result is kept, since a file can be damaged at any
 * time. Not thread-safe.
 */
final class PageChecks {
  private final Set<String> names = new HashSet<>();
  private final Runnable checkpoint;
  private boolean everyColumn;

  private PageChecks(SqlNode statement, Runnable checkpoint) {
    this.checkpoint = checkpoint;
    Trees.forEach(statement, this::noteNames);
  }

  /** Fails by the name of a file that is damaged. The files must be pinned. */
  static void verify(QueryPlan plan, Runnable checkpoint) {
    PageChecks checks = new PageChecks(plan.tree(), checkpoint);
    plan.references().forEach(reference -> plan.scan(reference.table()).ifPresent(checks::verify));
  }

  /** For one scan, of which only a filter is computed. */
  static void verify(RelationScan scan, SqlNode filter, Runnable checkpoint) {
    new PageChecks(filter, checkpoint).verify(scan);
  }

  private void noteNames(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      name.names.forEach(part -> names.add(part.toLowerCase(Locale.ROOT)));
      everyColumn |= name.isStar();
    }
    boolean renamesColumns = node.getKind() == SqlKind.AS && Trees.children(node).size() > 2;
    everyColumn |= renamesColumns || (node instanceof SqlJoin join && join.isNatural());
  }

  private void verify(RelationScan scan) {
    Optional.ofNullable(scan.summary())
        .map(MetadataCounts::filter)
        .ifPresent(filter -> Trees.forEach(filter, this::noteNames));
    for (ScanPlan table : scan.tables()) {
      for (Map.Entry<FileRead.Shape, List<FileRead>> reads : table.readsByShape().entrySet()) {
        List<Integer> fieldIds = fieldIds(scan, table.view(), reads.getKey());
        reads.getValue().forEach(read -> verify(table.view(), read, fieldIds));
      }
    }
  }

  private List<Integer> fieldIds(RelationScan scan, TableView table, FileRead.Shape shape) {
    boolean parsesJson = !scan.readings().isEmpty() || !shape.unfilled().isEmpty();
    Set<HiddenColumn> hidden = new NamedColumns(names).hiddenIn(scan.relation(), table);
    return SourceColumns.handedOver(scan.relation(), table, shape, hidden).stored().stream()
        .filter(
            column ->
                everyColumn
                    || hidden.stream().map(HiddenColumn::field).anyMatch(column::equals)
                    || names.contains(column.name().toLowerCase(Locale.ROOT))
                    || (parsesJson && column.name().equals(DocMapping.ATTRIBUTES))
                    || shape.standIns().stream().anyMatch(s -> s.fieldId() == column.fieldId()))
        .map(NestedField::fieldId)
        .toList();
  }

  private void verify(TableView table, FileRead read, List<Integer> fieldIds) {
    if (read.part() instanceof FileRead.Part.Picked) {
      return;
    }
    checkpoint.run();
    DataFile file = read.file().orElseThrow();
    FileRead.Part.Range rows =
        read.part() instanceof FileRead.Part.Range range
            ? range
            : new FileRead.Part.Range(0, read.source().rows());
    try {
      Optional<StoredFile> stored = footer(table, file);
      if (stored.isPresent()) {
        stored.get().verifyHeaders(table.localPath(file), fieldIds, rows.from(), rows.to());
      }
    } catch (UnreadableFileException e) {
      throw Failures.explain(e);
    }
  }

  /** Nothing if another program has written the file. */
  private static Optional<StoredFile> footer(TableView table, DataFile file)
      throws UnreadableFileException {
    Optional<StoredFile> cached = table.index(file).flatMap(RowIndex::storedFile);
    try {
      return cached.isPresent() ? cached : Optional.of(table.storage().open(file));
    } catch (UnreadableFileException e) {
      throw e;
    } catch (IOException foreign) {
      return Optional.empty();
    }
  }
}
