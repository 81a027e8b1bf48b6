package org.siglake.sql.plan;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.syntax.SqlErrors;
import org.siglake.sql.syntax.ValueType;

/**
 * Checks the arguments of {@code generate_series}, for which the engine's error would be obscure.
 */
final class SeriesTypes {

  private SeriesTypes() {}

  /** The type of the values. */
  static ValueType of(SqlCall series, Function<SqlNode, ValueType> typeOf) {
    List<ValueType> types = series.getOperandList().stream().map(typeOf).toList();
    boolean ofTimes =
        types.size() > 3 || types.contains(ValueType.TIME) || types.contains(ValueType.INTERVAL);
    if (ofTimes && types.contains(ValueType.NUMBER)) {
      throw SqlErrors.at(
          series,
          "generate_series of times takes an interval as its step, and no number:"
              + " generate_series(now() - INTERVAL '1 day', now(), INTERVAL '1 hour').");
    }
    return ofTimes ? ValueType.TIME : ValueType.NUMBER;
  }
}
