package org.siglake.datafile;

import java.util.List;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;

/** What a table asks of its data files: one partition a day, and an order that time leads. */
public record FileLayout(
    Schema schema, PartitionSpec partitioning, SortOrder order, MetricsConfig metrics) {

  /** The time column, and then its tiebreak if it has one. */
  List<String> sortColumns() {
    return order.fields().stream().map(field -> schema.findColumnName(field.sourceId())).toList();
  }
}
