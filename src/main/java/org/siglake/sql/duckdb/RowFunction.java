package org.siglake.sql.duckdb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types.NestedField;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The table function through which DuckDB reads a {@link RowSource}. Thread-safe.
 *
 * <p>An Arrow stream registered with DuckDB can be read once, and only whole. Through a function,
 * DuckDB may start a scan as often as its plan needs, and says which columns it wants.
 */
final class RowFunction
    implements DuckDBTableFunction<RowFunction.Offer, Queue<RowSource.Part>, RowPass> {
  private static final String NAME = "siglake_rows";

  /** Some rows, and the query that is reading them. */
  record Offer(RowSource source, RowReads reads) {}

  private final Map<Long, Offer> offers = new ConcurrentHashMap<>();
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

  /** The SQL that reads a source, valid until it is withdrawn. */
  String offer(RowSource source, RowReads reads) {
    long id = lastId.incrementAndGet();
    offers.put(id, new Offer(source, reads));
    return NAME + "(" + id + ")";
  }

  void withdraw(RowReads reads) {
    offers.values().removeIf(offer -> offer.reads() == reads);
  }

  @Override
  public Offer bind(DuckDBTableFunctionBindInfo info) {
    Offer offer = requireNonNull(offers.get(info.getParameter(0).getLong()));
    for (NestedField column : offer.source().columns()) {
      info.addResultColumn(SourceColumns.name(column), RowPass.carrier(column));
    }
    info.setCardinality(offer.source().rows(), false);
    return offer;
  }

  /** The parts that no thread has taken yet. */
  @Override
  public Queue<RowSource.Part> init(DuckDBTableFunctionInitInfo info) {
    List<RowSource.Part> parts = info.<Offer>getBindData().source().parts();
    info.setMaxThreads(parts.size());
    return new ConcurrentLinkedQueue<>(parts);
  }

  @Override
  public RowPass localInit(DuckDBTableFunctionInitInfo info) {
    Offer offer = info.getBindData();
    List<NestedField> wanted =
        LongStream.range(0, info.getColumnCount())
            .mapToObj(i -> offer.source().columns().get((int) info.getColumnIndex(i)))
            .toList();
    return offer.reads().start(offer.source(), wanted);
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output)
      throws IOException {
    return info.<Offer>getBindData()
        .reads()
        .next(info.getLocalInitData(), info.getInitData(), output);
  }
}
