package org.siglake.sql.dialect;

import java.math.BigDecimal;

/** Decimals as answers show them, whichever engine has computed them. */
public final class Decimals {
  private Decimals() {}

  /** Without trailing zeros, but for one that shows it to be no integer. */
  public static BigDecimal shortest(BigDecimal number) {
    BigDecimal shortest = number.stripTrailingZeros();
    return shortest.setScale(Math.max(shortest.scale(), Math.min(number.scale(), 1)));
  }
}
