package org.siglake.benchmark;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * Some days of logs, in batches that depend on nothing but the seed and the size. The batches after
 * the last go on into the following days. No two rows have the same time, so that "the newest" has
 * one right answer.
 */
record Dataset(Corpus corpus, int rows, int days, long seed, RowSource source) {
  static final int BATCH_ROWS = 2_000;
  static final int MAX_ROWS_A_DAY = 40_000_000;
  static final Instant START = Instant.parse("2025-06-02T00:00:00Z");
  static final String RARE_WORD = "quarantined";
  static final int RARE_ROWS = 10;

  /** Raise it when the rows change, so that kept bodies and results are not reused. */
  private static final int VERSION = 2;

  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  Dataset(Corpus corpus, int rows, int days, long seed) {
    this(corpus, rows, days, seed, corpus.rows(seed));
  }

  /** As many rows a day, if there are ten days or more. */
  Dataset tenth() {
    return new Dataset(corpus, rows / 10, Math.max(1, days / 10), seed);
  }

  String name() {
    return "v%d-%s-seed%d-rows%d-days%d".formatted(VERSION, corpus, seed, rows, days);
  }

  int batches() {
    return rows / BATCH_ROWS;
  }

  Instant end() {
    return START.plus(Duration.ofDays(days));
  }

  List<LogRow> batch(int number) {
    SplittableRandom random = new SplittableRandom(seed * MAX_ROWS_A_DAY + number).split();
    List<RowSource.Slot> slots = new ArrayList<>(BATCH_ROWS);
    int spacing = rows / RARE_ROWS;
    for (int i = 0; i < BATCH_ROWS; i++) {
      long position = (long) number * BATCH_ROWS + i;
      slots.add(
          new RowSource.Slot(
              random.nextLong(earliestMillis(position), earliestMillis(position + 1)),
              position < rows && position % spacing == spacing / 2));
    }
    return source.fill(slots, random);
  }

  /** The id of one of the last rows. */
  String someTraceId() {
    return batch(batches() - 1).stream()
        .map(LogRow::traceId)
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  /**
   * Seven characters from inside one of the last order ids, so neither a word nor the start of one.
   */
  String partOfAnOrderId() {
    return batch(batches() - 1).stream()
        .map(row -> row.message().split(MessageTemplate.ORDER_PREFIX))
        .filter(parts -> parts.length > 1)
        .reduce((earlier, later) -> later)
        .orElseThrow()[1]
        .substring(2, 9);
  }

  /** Rows come three times as fast at noon as at midnight. */
  private long earliestMillis(long position) {
    double elapsed = (double) position * days / rows;
    double warped = elapsed + StrictMath.sin(2 * Math.PI * elapsed) / (4 * Math.PI);
    return START.toEpochMilli() + Math.round(warped * DAY_MILLIS);
  }
}
