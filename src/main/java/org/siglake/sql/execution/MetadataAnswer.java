package org.siglake.sql.execution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink.Column;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.ValueType;

/** An answer that the tables' metadata gives, with no row read. */
public record MetadataAnswer(
    List<Column> columns,
    List<List<@Nullable Object>> rows,
    List<Explanation.Scan> scans,
    Cost cost)
    implements Execution {
  private static final Cost FREE = Cost.of(List.of(), List.of());

  public static MetadataAnswer counted(QueryPlan plan, List<List<@Nullable Object>> rows) {
    return new MetadataAnswer(
        Execution.columnsOf(plan),
        rows,
        Explanation.Scan.allOf(plan),
        Cost.of(plan.scans(), plan.warnings()));
  }

  public static MetadataAnswer showTables(TenantTables tables) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    tables.names().forEach(name -> rows.add(List.of(name)));
    return new MetadataAnswer(texts("table_name"), rows, List.of(), FREE);
  }

  public static MetadataAnswer describe(Relation table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Types.NestedField column : table.schema().columns()) {
      CastType type = CastType.of(column);
      rows.add(
          Arrays.asList(
              column.name(),
              type.name().toLowerCase(Locale.ROOT),
              column.isOptional() ? "YES" : "NO",
              type == CastType.TEXT ? table.tokenizer(column.name()).toString() : null));
    }
    return new MetadataAnswer(
        texts("column_name", "data_type", "is_nullable", "tokenizer"), rows, List.of(), FREE);
  }

  private static List<Column> texts(String... names) {
    return Stream.of(names).map(name -> new Column(name, ValueType.TEXT)).toList();
  }

  @Override
  public Explanation explain() {
    return new Explanation("METADATA\n", scans, cost);
  }

  @Override
  public QueryOutcome.Stats run(long wanted, Consumer<List<@Nullable Object>> consumer) {
    rows.stream().limit(wanted).forEach(consumer);
    return new QueryOutcome.Stats(0, 0, 0, "metadata");
  }
}
