package org.siglake.datafile;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.Promotion;

/** What a table asks of its data files: one partition a day, and an order that time leads. */
public record FileLayout(
    Schema schema,
    PartitionSpec partitioning,
    SortOrder order,
    MetricsConfig metrics,
    DocMapping mapping,
    List<Promotion> promotions) {

  /** The time column, and then its tiebreak if it has one. */
  public List<String> sortColumns() {
    return mapping.sortColumns();
  }

  /** The columns that rows bring with them. The promoted ones are made from these. */
  public List<NestedField> givenColumns() {
    Set<String> promoted = promotions.stream().map(Promotion::column).collect(Collectors.toSet());
    return schema.columns().stream().filter(column -> !promoted.contains(column.name())).toList();
  }
}
