package org.siglake.client.records;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.FieldType;

/** What the values of a column are, taken for numbers in one style. Not thread-safe. */
final class NumberSurvey {
  /** A double keeps every whole number up to here, and prints with at most 17 digits. */
  private static final BigDecimal MAX_EXACT = BigDecimal.valueOf(1L << 53);

  private static final int DOUBLE_DIGITS = 17;
  private static final int SAFE_LENGTH = 15;

  private long numbers;
  private boolean fractions;
  private boolean beyondLong;
  private boolean beyondDouble;

  /** Takes a number as JSON writes it, or null for a value that is none. */
  void add(@Nullable String json) {
    if (json == null) {
      return;
    }
    numbers++;
    boolean whole = json.chars().allMatch(c -> c == '-' || Character.isDigit(c));
    fractions |= !whole;
    if (json.length() > SAFE_LENGTH) {
      BigDecimal number = new BigDecimal(json);
      beyondLong |= !isLong(json);
      beyondDouble |=
          whole
              ? number.abs().compareTo(MAX_EXACT) > 0
              : number.stripTrailingZeros().precision() > DOUBLE_DIGITS;
    }
  }

  long numbers() {
    return numbers;
  }

  /** The type that keeps every digit. */
  FieldType type() {
    if (fractions) {
      return beyondDouble ? FieldType.TEXT : FieldType.DOUBLE;
    }
    return beyondLong ? FieldType.TEXT : FieldType.LONG;
  }

  static boolean isLong(String json) {
    try {
      return new BigDecimal(json).toBigIntegerExact().bitLength() < Long.SIZE;
    } catch (ArithmeticException fraction) {
      return false;
    }
  }
}
