package org.siglake.sql.syntax;

import org.apache.calcite.sql.validate.SqlAbstractConformance;

/** Where PostgreSQL allows more than the standard, for Calcite's parser and validator. */
public final class Conformance extends SqlAbstractConformance {
  @Override
  public boolean isBangEqualAllowed() {
    return true;
  }

  @Override
  public boolean isPercentRemainderAllowed() {
    return true;
  }

  @Override
  public boolean isOffsetLimitAllowed() {
    return true;
  }

  /** MySQL's {@code LIMIT offset, count}. */
  @Override
  public boolean isLimitStartCountAllowed() {
    return true;
  }

  @Override
  public boolean isGroupByOrdinal() {
    return true;
  }
}
