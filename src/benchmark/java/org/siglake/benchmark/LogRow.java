package org.siglake.benchmark;

import org.jspecify.annotations.Nullable;

/** One generated log record. */
interface LogRow {
  long epochMillis();

  String message();

  @Nullable String traceId();

  /** Appends the members of its document that follow {@code @timestamp}, each after a comma. */
  void appendMembers(StringBuilder json);
}
