package org.siglake.sql.optimizer;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.TableReference;

/**
 * The very rows of a SELECT's result, where it only names columns and accelerators have settled its
 * filter. To fetch them takes no engine.
 *
 * @param descending for each sort key, whether its greatest value comes first
 */
public record ChosenRows(List<Part> parts, List<Boolean> descending, long offset, long limit) {

  /**
   * Some rows of a file or of a batch.
   *
   * @param keys each a column of longs or of times
   */
  public record Part(
      RowIndex index, RoaringBitmap rows, List<NestedField> columns, List<NestedField> keys) {}

  public long count() {
    return parts.stream().mapToLong(part -> part.rows().getLongCardinality()).sum();
  }

  /**
   * Nothing if the engine has more to do than to fetch rows and put a few of them in order.
   *
   * @param files narrowed by the whole filter
   * @param range outside of which no row is wanted
   */
  static Optional<ChosenRows> of(
      TableReference reference,
      Relation relation,
      @Nullable TopN top,
      List<CandidateFile> files,
      TimeRange range) {
    SqlSelect select = reference.select();
    List<TopNPruner.Key> keys = top == null ? List.of() : top.keys();
    int sortKeys = requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY).size();
    List<String> names =
        select.getSelectList().stream()
            .flatMap(
                item ->
                    FieldReference.column(SqlUtil.stripAs(item), reference.alias().orElseThrow())
                        .stream())
            .toList();
    Paging paging = Paging.of(select).orElse(null);
    if (paging == null
        || select.getQualify() != null
        || keys.size() < sortKeys
        || names.size() < select.getSelectList().size()) {
      return Optional.empty();
    }
    List<Part> parts = new ArrayList<>();
    for (CandidateFile file : files) {
      RowMatches matches =
          file.matches().narrowedTo(Condition.within(range).test(file, file.matches().possible()));
      if (!matches.possible().isEmpty()) {
        List<NestedField> columns =
            names.stream().flatMap(name -> relation.source(file.table(), name).stream()).toList();
        if (!matches.isExact()
            || columns.size() < names.size()
            || !file.isCheapToFetch(matches.certain())) {
          return Optional.empty();
        }
        parts.add(
            new Part(
                file.index().orElseThrow(),
                matches.certain(),
                columns,
                keys.stream().map(key -> key.in(file)).toList()));
      }
    }
    List<Boolean> descending = keys.stream().map(TopNPruner.Key::descending).toList();
    return Optional.of(new ChosenRows(parts, descending, paging.offset(), paging.limit()))
        .filter(rows -> keys.isEmpty() || rows.count() <= 2 * CandidateFile.FEW_ROWS);
  }
}
