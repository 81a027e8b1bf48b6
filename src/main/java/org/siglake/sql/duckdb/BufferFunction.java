package org.siglake.sql.duckdb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.siglake.sql.plan.ColumnTypes;
import org.siglake.sql.plan.ScanPlan;

/**
 * The table function through which DuckDB reads buffered rows. Thread-safe.
 *
 * <p>An Arrow stream registered with DuckDB can be read once, and only whole. Through a function,
 * DuckDB may start a scan as often as its plan needs, and says which columns it wants.
 */
final class BufferFunction implements DuckDBTableFunction<BufferFunction.Source, BufferPass, Void> {
  private static final String NAME = "siglake_buffer";

  /** The buffered rows of one scan, and the query that is reading them. */
  record Source(ScanPlan scan, BufferReads reads) {}

  private final Map<Long, Source> sources = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();

  void register(Connection connection) throws SQLException {
    try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
      builder
          .withName(NAME)
          .withParameter(DuckDBColumnType.BIGINT)
          .withProjectionPushdown()
          .withFunction(this)
          .register(connection);
    }
  }

  /** The SQL that reads a scan's buffered rows, valid until they are withdrawn. */
  String offer(ScanPlan scan, BufferReads reads) {
    long id = lastId.incrementAndGet();
    sources.put(id, new Source(scan, reads));
    return NAME + "(" + id + ")";
  }

  void withdraw(BufferReads reads) {
    sources.values().removeIf(source -> source.reads() == reads);
  }

  @Override
  public Source bind(DuckDBTableFunctionBindInfo info) {
    Source source = requireNonNull(sources.get(info.getParameter(0).getLong()));
    for (Types.NestedField column : source.scan().view().schema().columns()) {
      info.addResultColumn(column.name(), BufferPass.carrier(ColumnTypes.of(column)));
    }
    info.setCardinality(source.scan().buffer().maxRowCount(), false);
    return source;
  }

  @Override
  public BufferPass init(DuckDBTableFunctionInitInfo info) {
    Source source = info.getBindData();
    List<Types.NestedField> all = source.scan().view().schema().columns();
    List<String> wanted =
        LongStream.range(0, info.getColumnCount())
            .mapToObj(i -> all.get((int) info.getColumnIndex(i)).name())
            .toList();
    info.setMaxThreads(1);
    return source.reads().start(source.scan().buffer(), wanted);
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output)
      throws IOException {
    return info.<Source>getBindData().reads().next(info.getInitData(), output);
  }
}
