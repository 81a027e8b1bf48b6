package org.siglake.sql.plan.search;

import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.scan.Relation;

/**
 * Finds a plain source of a field, by which metadata can count. It takes one only where the paths
 * of the rows show that the field's other places are empty.
 */
public final class CountedSource {
  private final Relation relation;
  private final FieldResolver fields;
  private final TimeRange times;
  private final Runnable checkpoint;

  /** For the rows of a table or a pattern within a range of event times. */
  public CountedSource(Relation relation, Columns columns, TimeRange times, Runnable checkpoint) {
    this.relation = relation;
    this.fields = new FieldResolver(columns, new StatementFields(checkpoint), SqlParserPos.ZERO);
    this.times = times;
    this.checkpoint = checkpoint;
  }

  /** The column with counts that holds every value, if all tables have the same one. */
  public Optional<String> column(String field) {
    List<FieldLocation> places = fields.find(field);
    List<FieldLocation> inColumns = places.stream().filter(place -> place.path() == null).toList();
    // An alias that only some indexes have comes with a list of those.
    if (inColumns.size() != 1
        || inColumns.get(0).provisos().stream().anyMatch(it -> it.getKind() == SqlKind.IN)) {
      return Optional.empty();
    }
    String column = inColumns.get(0).column().name();
    boolean holdsAll =
        relation.members().stream().allMatch(table -> isCounted(table, column))
            && places.stream()
                .filter(place -> place.path() != null)
                .allMatch(place -> isAttributeWithout(place, PathCounts::mayHaveScalar));
    return holdsAll ? Optional.of(column) : Optional.empty();
  }

  /** Whether the field is an attribute alone, and a single scalar in each row that has it. */
  public boolean isPlainAttribute(String field) {
    List<FieldLocation> places = fields.find(field);
    return places.size() == 1 && isAttributeWithout(places.get(0), PathCounts::mayHaveSeveral);
  }

  private boolean isAttributeWithout(FieldLocation place, BiPredicate<PathCounts, String> mayHave) {
    String path = place.path();
    return path != null
        && place.column().name().equals(DocMapping.ATTRIBUTES)
        && relation.members().stream()
            .map(table -> new TableFields(table, checkpoint))
            .noneMatch(rows -> rows.mayHold(path, times, paths -> mayHave.test(paths, path)));
  }

  private boolean isCounted(TableView table, String column) {
    DocMapping mapping = table.mapping();
    return mapping
        .field(column)
        .map(declared -> declared.type() != FieldType.JSON && mapping.isCounted(column))
        .orElse(relation.hidden(table, column).equals(Optional.of(HiddenColumn.LEVEL)));
  }
}
