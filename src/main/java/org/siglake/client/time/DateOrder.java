package org.siglake.client.time;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The order in which a date of three numbers, such as 01/03/24, has its parts. */
public enum DateOrder {
  YMD,
  DMY,
  MDY;

  /** Null if the numbers are no day in this order. */
  @Nullable Day read(List<String> numbers) {
    String year = numbers.get(name().indexOf('Y'));
    String month = numbers.get(name().indexOf('M'));
    String day = numbers.get(name().indexOf('D'));
    return year.length() % 2 == 0 && month.length() <= 2 && day.length() <= 2
        ? Day.of(year, Integer.parseInt(month), Integer.parseInt(day))
        : null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
