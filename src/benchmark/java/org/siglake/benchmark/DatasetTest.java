package org.siglake.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatasetTest {
  private static final Dataset DATASET = new Dataset(20_000, 1);
  private static final List<LogRow> ROWS =
      IntStream.range(0, DATASET.batches()).mapToObj(DATASET::batch).flatMap(List::stream).toList();
  private static final long MIDNIGHT = Dataset.START.plus(Duration.ofDays(1)).toEpochMilli();

  @Test
  void theSeedAloneDecidesTheRows() {
    assertThat(new Dataset(20_000, 1).batch(3)).isEqualTo(DATASET.batch(3));
    assertThat(new Dataset(20_000, 2).batch(3)).isNotEqualTo(DATASET.batch(3));
  }

  @Test
  void eachRowHasATimeOfItsOwnWithinTheDay() {
    assertThat(ROWS.stream().map(LogRow::epochMillis).distinct())
        .hasSize(DATASET.rows())
        .allMatch(time -> time >= Dataset.START.toEpochMilli() && time < MIDNIGHT);
    assertThat(DATASET.batch(DATASET.batches())).allMatch(row -> row.epochMillis() >= MIDNIGHT);
  }

  @Test
  void timesStayDistinctAtTheLargestSize() {
    Dataset largest = new Dataset(Dataset.MAX_ROWS, 1);
    assertThat(largest.batch(largest.batches() / 2).stream().map(LogRow::epochMillis).distinct())
        .hasSize(Dataset.BATCH_ROWS);
  }

  @Test
  void theRowsHoldWhatTheSearchesLookFor() {
    assertThat(ROWS)
        .filteredOn(row -> row.message().contains(Dataset.RARE_WORD))
        .hasSize(Dataset.RARE_ROWS);
    assertThat(ROWS.stream().map(LogRow::traceId)).containsOnlyOnce(DATASET.someTraceId());
    String part = DATASET.partOfAnOrderId();
    assertThat(ROWS).anyMatch(row -> row.message().matches(".*\\w" + part + "\\w.*"));
  }
}
