package org.siglake.sql.optimizer;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;

/** The OFFSET and the LIMIT of a SELECT. */
record Paging(long offset, long limit) {
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Integer.MAX_VALUE);

  /** Nothing if either is other than a plain number, which is then for the engine to judge. */
  static Optional<Paging> of(SqlSelect select) {
    SqlNode skipped = select.getOffset();
    SqlNode taken = select.getFetch();
    OptionalLong offset = skipped == null ? OptionalLong.of(0) : number(skipped);
    OptionalLong limit = taken == null ? OptionalLong.of(Long.MAX_VALUE) : number(taken);
    return offset.isPresent() && limit.isPresent()
        ? Optional.of(new Paging(offset.getAsLong(), limit.getAsLong()))
        : Optional.empty();
  }

  static OptionalLong number(SqlNode node) {
    if (!(node instanceof SqlNumericLiteral literal) || !literal.isInteger()) {
      return OptionalLong.empty();
    }
    BigDecimal value = literal.getValueAs(BigDecimal.class);
    return value.signum() >= 0 && value.compareTo(LARGEST) <= 0
        ? OptionalLong.of(value.longValue())
        : OptionalLong.empty();
  }
}
